// Finds blobs and corners at every size: the peaks of the determinant of the Hessian (Lindeberg,
// "Feature detection with automatic scale selection").
#pragma once

#include <cstdint>
#include <vector>

#include "core/image/geometry.h"
#include "core/image/plane.h"

namespace bocage::keypoints {

// In the pixels of the plane that was searched, whose centres lie at whole numbers.
struct Blob {
  float x;
  float y;
  float size;  // The blur at which it stands out most.
  float strength;
  int level;  // The level to describe it from.

  bool operator==(const Blob&) const = default;
};

// Writes `gain` times the determinant of each inner pixel's Hessian, and 0 on the edges.
void HessianResponse(const Plane& plane, float gain, Plane& response);

// Lists, row by row, the pixels at least `margin` from the edges, which is positive, that exceed
// `floor` and the two other levels, and that no neighbour exceeds.
void FindMaxima(const Plane& finer, const Plane& response, const Plane& coarser, float floor,
                int margin, std::vector<Pixel>& maxima);

// Keeps its memory from one picture to the next.
class ScaleSpace {
 public:
  // A blurred copy of the plane, within `samples`.
  struct Level {
    int offset;
    int width;
    int height;
    float pitch;  // How many of the plane's pixels one of its own spans.
  };

  // `tones` run from 0 to 255.
  void Build(const Plane& tones);

  // The `count` strongest, first to last, spread over the plane and over sizes.
  std::vector<Blob> Strongest(size_t count) const;

  const std::vector<Level>& levels() const { return levels_; }
  // Tones times 256, in 16 bits so that one gather reads two.
  const std::vector<uint16_t>& samples() const { return samples_; }

 private:
  void Keep(const Plane& plane, float pitch);
  void FindBlobs(const Plane& finer, const Plane& response, const Plane& coarser, float blur,
                 int level);

  std::vector<Level> levels_;
  std::vector<uint16_t> samples_;
  std::vector<Blob> blobs_;
};

}  // namespace bocage::keypoints
