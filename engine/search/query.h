#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/features/feature.h"
#include "core/features/relation.h"
#include "engine/image.h"

namespace bocage::engine {

using imaging::Region;

struct Query {
  std::string_view content;             // The bytes of a file,
  std::optional<std::string> image_id;  // or a stored image, which is left out of the matches.
  std::optional<Region> region;
  const imaging::DecodedImage* decoded = nullptr;  // Of `content`, if the caller has it already.
};

// What a query shows.
struct QueryImage {
  static StatusOr<QueryImage> Of(const Query& query, const store::ImageStore& images);

  // For IndexQuery::stored: that of a stored image with the query's very pixels, if there is one.
  // Packing alters a picture a little, and with it the features.
  std::string StoredFeature(const Extractor& extractor, const store::ImageStore& images) const;

  Picture picture;
  Region frame;                       // Where the picture lies in the query's original.
  std::optional<ImageRecord> record;  // Absent for a region.
  std::string stored_id;              // Empty for a file.
  Picture detail;                     // The same view, larger; may be empty.
};

// Maps a query onto a stored image. The steps apply in this order.
struct Transform {
  float stretch = 1;      // Multiplies heights.
  bool mirrored = false;  // Swaps left and right, in place.
  float rotation = 0;     // Clockwise about the top left corner, in degrees from -180 to 180.
  float scale = 1;
  float shift_x = 0;
  float shift_y = 0;
};

struct Match {
  // Where a copy or the same thing lies, in the pixels of the two originals.
  struct Placement {
    std::optional<Transform> transform;  // Only a copy has one.
    Region region;                       // The bounds of the outlines.
    Region query_region;
    std::vector<Position> outline;  // A convex polygon around what both show.
    std::vector<Position> query_outline;
    std::vector<PointPair> points;  // The keypoints that match.
  };

  // How the lesser of the query and the image stands to the better.
  struct Duplication {
    Relation relation;
    Changes changes;
    bool query_is_better;
  };

  // Sorts the closest first.
  auto Rank() const { return std::tuple(kind, -score, std::string_view(image.id)); }

  Image image;
  float score;
  MatchKind kind = MatchKind::kUnexamined;
  std::optional<Placement> placement;
  std::optional<Duplication> duplication;  // Set in a search for duplicates.
};

}  // namespace bocage::engine
