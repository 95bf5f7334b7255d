// Pictures that show people what the methods see.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/features/signature/contrast.h"
#include "core/image/homography.h"
#include "core/image/picture.h"
#include "core/learners/detector/detection.h"
#include "core/learning/forest.h"

namespace bocage::imaging {

// A colour for each code; the commonest is dark.
Picture DrawCodes(const Picture& codes);

// Marks interest points, from yellow for the strongest to red for the weakest.
Picture DrawPoints(const Picture& picture, std::span<const Peak> points);

Picture DrawEvidence(const Picture& picture, const Evidence& evidence);

// The picture, with a chequerboard where the silhouette, of the same size, is 0.
Picture DrawCutout(const Picture& picture, const Picture& silhouette);

// The scene with a box on each object, captioned with its rank, label and confidence. A caption
// that would hide another object or caption has only the rank, unless it is the first of its label.
Picture DrawObjects(const Picture& scene, std::span<const detector::Detection> objects,
                    std::span<const std::string> labels);

// Where a picture shows something, in fractions of its width and height.
struct Sighting {
  std::vector<Position> outline;
  std::vector<Position> points;
};

struct DrawnMatch {
  int rank;
  std::string name;
  Picture picture;
  Sighting in_picture;
  Sighting in_query;  // Its points pair with those above, in order.
};

inline constexpr int kDrawnQuerySide = 1024;
inline constexpr size_t kMaxDrawnMatches = 6;

// The query with a numbered outline for each match, and the matches in a column on its right. Lines
// join some of their points.
Picture DrawMatches(const Picture& query, std::span<const DrawnMatch> matches);

}  // namespace bocage::imaging
