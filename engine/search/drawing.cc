#include "engine/search/drawing.h"

#include <optional>
#include <utility>
#include <vector>

#include "imaging/draw.h"
#include "imaging/encode.h"

namespace bocage::engine {
namespace {

StatusOr<imaging::DecodedImage> WholeQuery(const Query& query, const store::ImageStore& images) {
  if (!query.image_id)
    return imaging::DecodeScene(query.content, [](int) { return imaging::kDrawnQuerySide; });
  ASSIGN_OR_RETURN(const ImageRecord record, images.Get(*query.image_id));
  ASSIGN_OR_RETURN(Picture picture, PictureOf(images, record));
  return imaging::DecodedImage{std::move(picture), record.width(), record.height()};
}

imaging::Sighting SightingOf(const std::vector<Position>& outline,
                             const std::vector<PointPair>& pairs, Position PointPair::* side,
                             int width, int height) {
  const auto in_fractions = [&](Position p) {
    return Position(p.real() / width, p.imag() / height);
  };
  imaging::Sighting sighting;
  for (const Position corner : outline) sighting.outline.push_back(in_fractions(corner));
  for (const PointPair& pair : pairs) sighting.points.push_back(in_fractions(pair.*side));
  return sighting;
}

}  // namespace

StatusOr<std::string> DrawMatches(const Collection& collection, const Query& query,
                                  std::span<const Match> matches) {
  const store::View snapshot = collection.database().Snapshot();
  const store::ImageStore images(snapshot, collection.name());
  ASSIGN_OR_RETURN(const imaging::DecodedImage whole, WholeQuery(query, images));
  std::vector<imaging::DrawnMatch> drawn;
  for (size_t i = 0; i < matches.size() && drawn.size() < imaging::kMaxDrawnMatches; ++i) {
    const Image& image = matches[i].image;
    const std::optional<Match::Placement>& placement = matches[i].placement;
    if (!placement) continue;
    ASSIGN_OR_RETURN(const std::optional<ImageRecord> record, images.Find(image.id));
    // It may have been deleted or replaced since the search.
    if (!record || Image::Of(image.id, *record).file_digest != image.file_digest) continue;
    ASSIGN_OR_RETURN(Picture picture, PictureOf(images, *record));
    drawn.push_back({.rank = static_cast<int>(i) + 1,
                     .name = image.id.substr(image.id.rfind('/') + 1),
                     .picture = std::move(picture),
                     .in_picture = SightingOf(placement->outline, placement->points,
                                              &PointPair::stored, image.width, image.height),
                     .in_query = SightingOf(placement->query_outline, placement->points,
                                            &PointPair::query, whole.width, whole.height)});
  }
  return imaging::EncodeDrawing(imaging::DrawMatches(whole.picture, drawn));
}

}  // namespace bocage::engine
