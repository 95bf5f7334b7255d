// A picture's local features: where each lies, how large and which way up, and its code.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/bytes.h"
#include "core/features/keypoints/code.h"
#include "core/image/homography.h"
#include "core/image/picture.h"

namespace bocage::keypoints {

// A picture is seen in its own shape, and as a small square. The square is the same however the
// picture was stretched.
enum View : uint8_t { kPlain, kSquare };
inline constexpr int kSquareSide = 112;

// In the pixels of a view.
struct Frame {
  std::complex<float> centre;
  std::complex<float> axis;  // Its direction and its size.
};

// Whether two axes are within about 30 degrees, or a factor of 1.7.
inline bool AreAlike(std::complex<float> a, std::complex<float> b) {
  return SquaredLength(a - b) < 0.28F * (a.real() * b.real() + a.imag() * b.imag());
}

struct Keypoint {
  static constexpr float kSteps = 64;  // To a pixel.

  static Keypoint Of(BinaryCode code, const Frame& frame);
  Frame frame() const {
    return {{static_cast<float>(x) / kSteps, static_cast<float>(y) / kSteps},
            {static_cast<float>(axis_x) / kSteps, static_cast<float>(axis_y) / kSteps}};
  }

  bool operator==(const Keypoint&) const = default;

  BinaryCode code;
  int16_t x;
  int16_t y;
  int16_t axis_x;
  int16_t axis_y;
};

// The stored feature. A blank or tiny picture has no points.
struct Keypoints {
  static constexpr int kMaxSide = 384;
  static constexpr std::array<size_t, 2> kMaxPoints = {448, 32};

  static Keypoints Of(const Picture& picture);

  void Write(ByteWriter& writer) const { writer.Put(width, height, points[0], points[1]); }
  static Keypoints Read(ByteReader& reader);

  Position size() const { return Position(width, height); }

  bool operator==(const Keypoints&) const = default;

  uint16_t width = 0;  // Of the plain view.
  uint16_t height = 0;
  std::array<std::vector<Keypoint>, 2> points;  // By view, strongest first.
};

// Lookups try other values for those of a code's first bits that are least sure.
inline constexpr int kMaxKeyBits = 24;

struct QueryPoint {
  WeightedCode code;
  Frame frame;
  View view;
  std::array<uint8_t, kMaxKeyBits> sureness;  // Log odds, in 16ths.
};

// A query has more points than a stored picture, and each in every likely direction, so that some
// fall on the stored ones however little of it they cover.
struct QueryPoints {
  static constexpr int kMaxSide = 768;

  static QueryPoints Of(const Picture& picture);
  // Enough to find copies by.
  static QueryPoints Of(const Keypoints& stored);

  Position size;  // Of the plain view.
  std::vector<QueryPoint> points;
};

inline Position SizeOfView(View view, Position plain_size) {
  return view == kPlain ? plain_size : Position(kSquareSide, kSquareSide);
}

inline Homography ToPlainView(View view, Position plain_size) {
  return Homography::Resizing(SizeOfView(view, plain_size), plain_size);
}

// Visits at most `count` blobs of a grey picture resized to `size`, strongest first: each in its
// main direction, and then in those that are `min_share` as strong.
using PointVisitor = std::function<void(const Frame&, const Harmonics&)>;
void ForEachPoint(const Picture& grey, Position size, size_t count, float min_share,
                  const PointVisitor& visit);

}  // namespace bocage::keypoints
