// A vector quantiser of one family's patches, and the Fisher vector (Perronnin, Sánchez and
// Mensink) that it gives a picture: how the patches under each code differ from those of training.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/matrix.h"
#include "core/learners/fisher/patches.h"

namespace bocage::fisher {

// A patch is projected to a point of this many dimensions. Its place, if it counts, is the last
// two.
inline constexpr int kDimensions = 32;
inline constexpr int kMaxCoordinate = 511;
inline constexpr int kMaxCodes = 128;
// The standard deviation of the widest dimension.
inline constexpr float kPointScale = 96;
using Point = std::array<int16_t, kDimensions>;
using Reals = std::array<float, kDimensions>;

// A family's part of a Fisher vector has this length, unless it is zero.
inline constexpr float kVectorLength = 4096;

// For each code, the mean and the spread of its residuals.
constexpr int VectorSize(const Family& family) { return family.codes * 2 * kDimensions; }

// Takes patches to their principal components.
class Projection {
 public:
  Projection() = default;
  // `axes` has a row of kDimensions for each value of a patch.
  Projection(std::vector<int16_t> axes, const Reals& gains, const Reals& offsets);

  // `values` are those of `patches`, as gathered.
  void Apply(const Family& family, std::span<const Patch> patches, const int16_t* values,
             Point* points) const;

  void Write(ByteWriter& writer) const;
  static Projection Read(ByteReader& reader, const Family& family);

 private:
  std::vector<int16_t> axes_;
  Reals gains_{};
  Reals offsets_{};
  PackedMatrix packed_;
};

// Finds each point's nearest centre. Ties go to the last.
class Quantiser {
 public:
  Quantiser() = default;
  // Their number is a multiple of 32, up to kMaxCodes.
  explicit Quantiser(std::vector<Point> centres);

  void Assign(std::span<const Point> points, uint8_t* codes) const;

  const std::vector<Point>& centres() const { return centres_; }

 private:
  std::vector<Point> centres_;
  std::vector<int32_t> biases_;
  PackedMatrix packed_;
};

// The weighted sums of the residuals under a code.
struct alignas(64) Moments {
  Reals first;
  Reals second;
  float weight;
};

// Adds each point, with its patch's weight, to its code's moments.
void AddResiduals(const Quantiser& quantiser, std::span<const Patch> patches, const Point* points,
                  const uint8_t* codes, Moments* moments);

struct Codebook {
  // Writes VectorSize(family) values, and each patch's code.
  void Describe(const Family& family, std::span<const Patch> patches, int16_t* vector,
                uint8_t* codes) const;

  void Write(ByteWriter& writer) const;
  static Codebook Read(ByteReader& reader, const Family& family);

  Projection projection;
  Quantiser quantiser;
  std::vector<float> precisions;  // One over the standard deviation, by code and dimension.
  std::vector<float> rarities;    // One over the root of each code's share of the patches.
};

}  // namespace bocage::fisher
