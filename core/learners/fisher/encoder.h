#pragma once

#include <array>
#include <functional>
#include <span>

#include "core/learners/fisher/codebook.h"

namespace bocage::fisher {

// Where a family's part of a Fisher vector starts.
constexpr int FirstOf(int family) {
  int first = 0;
  for (int i = 0; i < family; ++i) first += VectorSize(kFamilies[i]);
  return first;
}
inline constexpr int kVectorSize = FirstOf(kFamilyCount);

// Turns a picture into its Fisher vector: those of all the families, end to end.
struct Encoder {
  // Is shown a family's patches and their codes, once its part of the vector is written.
  using Observer =
      std::function<void(int family, std::span<const Patch> patches, const uint8_t* codes)>;

  // Writes kVectorSize values.
  void Describe(const Picture& picture, int16_t* vector, const Observer& observer = {}) const;

  void Write(ByteWriter& writer) const;
  static Encoder Read(ByteReader& reader);

  bool colour = false;
  std::array<Codebook, kFamilyCount> codebooks;
};

}  // namespace bocage::fisher
