// Geometric verification: grows a hypothesis into a homography, by looking for each stored point
// where it should lie in the query, and weighs the evidence.
#pragma once

#include <span>
#include <vector>

#include "core/features/keypoints/homography_fit.h"
#include "core/features/keypoints/keypoints.h"
#include "core/features/keypoints/voting.h"

namespace bocage::keypoints {

struct Geometry {
  // Whether a camera could see the matched points so: neither mirrored, nor nearly edge on.
  bool IsViewOfPlane() const;

  Homography map;  // From the stored plain view to the query's.
  std::vector<Correspondence> inliers;
  // About how many separate, distinctive and close matches there are.
  double evidence = 0;
};

// A query's points, sorted into a grid.
class GuidedMatcher {
 public:
  explicit GuidedMatcher(const QueryPoints& query);

  // For a copy, which its pixels will prove, it spares some work, and understates the evidence.
  Geometry Verify(const Keypoints& stored, const Hypothesis& hypothesis, bool is_copy) const;

 private:
  // With their frames in the plain view.
  struct Points {
    std::vector<WeightedCode> codes;
    std::vector<Frame> frames;
  };
  struct Round;

  std::vector<Correspondence> Match(const Points& stored, const Homography& map, Position centre,
                                    const Round& round) const;
  void ListLikeAround(Position place, double reach, BinaryCode code, float least,
                      std::vector<LikeCode>& found) const;
  double Weigh(const Points& stored, std::span<const Correspondence> inliers) const;

  Position size_;
  int columns_;
  int rows_;
  Points points_;                 // By cell.
  std::vector<uint32_t> starts_;  // Of each cell.
};

}  // namespace bocage::keypoints
