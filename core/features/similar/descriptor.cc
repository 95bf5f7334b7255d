#include "core/features/similar/descriptor.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <numeric>
#include <span>

#include "core/features/similar/histograms.h"

namespace bocage::similar {
namespace {

// Vectors of different versions cannot be compared: raise it with any change to what is counted.
constexpr uint8_t kVersion = 1;

// Marks a grey picture, and keeps it a small distance from its coloured version.
constexpr uint8_t kGreyMark = 48;

constexpr int kColourBins = offsetof(Histograms, tones_by_band) / sizeof(uint32_t);
constexpr int kOtherBins = sizeof(Histograms) / sizeof(uint32_t) - kColourBins;
static_assert(kColourBins <= kColourDimensions && kColourDimensions + kOtherBins < kDimensions);

// The fourth root lets a small red bus count beside a large sky. The offset keeps a few stray
// pixels from counting too.
double PowerNormalise(double share) {
  constexpr double kOffset = 1.0 / 4096;
  return std::sqrt(std::sqrt(share + kOffset)) - std::sqrt(std::sqrt(kOffset));
}

// The weight is at most 8. Returns the end of what it wrote.
uint8_t* Append(std::span<const uint32_t> counts, int weight, uint8_t* out) {
  constexpr int kScale = 36;  // The most that fits a byte.
  const double total = std::max(1.0, std::accumulate(counts.begin(), counts.end(), 0.0));
  for (const uint32_t count : counts) {
    *out++ = static_cast<uint8_t>(std::lround(kScale * weight * PowerNormalise(count / total)));
  }
  return out;
}

}  // namespace

uint64_t ChecksumOf(const Picture& picture) {
  uint64_t sum = 0;
  const auto add = [&sum](uint64_t word) {
    sum = std::rotl((sum ^ word) * 0x9e3779b97f4a7c15, 29);
  };
  for (const int size : {picture.width, picture.height, picture.channels}) add(size);
  std::span<const uint8_t> rest = picture.pixels;
  for (uint64_t word = 0; rest.size() >= sizeof word; rest = rest.subspan(sizeof word)) {
    std::memcpy(&word, rest.data(), sizeof word);
    add(word);
  }
  for (const uint8_t level : rest) add(level);
  return sum;
}

Descriptor Descriptor::Of(const Picture& picture) {
  const Histograms counts = Histograms::Of(picture);
  Descriptor descriptor{.checksum = ChecksumOf(picture)};
  // Colours differ far more between pictures than arrangements of edges do, so they weigh less.
  uint8_t* out = descriptor.vector.data();
  out = Append(counts.subject_colours, 4, out);
  out = Append(counts.colours, 3, out);
  out = Append(counts.hue_steps, 6, out);
  Append(counts.contrasts, 6, out);

  out = &descriptor.vector[kColourDimensions];
  out = Append(counts.tones_by_band, 5, out);
  out = Append(counts.tone_steps, 6, out);
  out = Append(counts.coherence, 8, out);
  out = Append(counts.lines, 6, out);
  out = Append(counts.middle_pairs, 7, out);
  out = Append(counts.coarse_pairs, 7, out);
  Append(counts.slopes_by_strip, 6, out);
  descriptor.vector.back() = counts.IsGrey() ? kGreyMark : 0;
  return descriptor;
}

void Descriptor::Write(ByteWriter& writer) const { writer.Put(kVersion, vector, checksum); }

Descriptor Descriptor::Read(ByteReader& reader) {
  reader.Require(reader.Get<uint8_t>() == kVersion);
  return {.vector = reader.Get<Vector>(), .checksum = reader.Get<uint64_t>()};
}

}  // namespace bocage::similar
