// Random numbers that are the same on every machine, which the standard distributions are not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include "core/base/portable_math.h"

namespace bocage {

// Selects one of a seed's independent streams. Models depend on these values.
enum class Purpose : uint8_t {
  kExampleOrder = 1,
  kCodePatches = 2,
  kCandidateSubset = 3,
  kNode = 4,
  kFoldAssignment = 5,
  kViewSampling = 6,
  kView = 7,
  kNoise = 8,
  kThresholds = 9,
  kAnchors = 10,
  kTree = 11,
  kRefit = 12,
  kSketch = 13,
  kSceneSynthesis = 14,
  kProposer = 15,
  kCodebook = 40,
  kRidgeView = 41,
};

// SplitMix64 (Steele, Lea and Flood), keyed so that no draw depends on the order of other work.
class Random {
 public:
  Random(uint64_t seed, Purpose purpose, std::initializer_list<uint64_t> key = {}) : state_(seed) {
    state_ = Next() ^ static_cast<uint64_t>(purpose);
    for (const uint64_t part : key) state_ = Next() ^ part;
  }

  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // From 0 to bound - 1, for a bound under 2^31.
  int Below(size_t bound) { return static_cast<int>(((Next() >> 32) * bound) >> 32); }

  // From low to high, both included.
  int Between(int low, int high) { return low + Below(high - low + 1); }

  double Uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(Next() >> 11) * 0x1p-53;
  }

  // A factor whose natural logarithm is uniform from `low` to `high`.
  double LogUniform(double low, double high) { return portable::Exp(Uniform(low, high)); }

  bool Chance(double probability) { return Uniform(0, 1) < probability; }

  // Moves a random choice of `count` items, in random order, to the front, and returns them.
  template <typename T>
  std::span<T> Choose(std::span<T> items, size_t count) {
    count = std::min(count, items.size());
    for (size_t i = 0; i < count; ++i) std::swap(items[i], items[i + Below(items.size() - i)]);
    return items.first(count);
  }

  // Systematic sampling: takes at most `count` items at even steps from a random start. If the
  // items are sorted by class, the sample is stratified.
  template <typename T>
  void TakeEvenly(std::span<const T> items, size_t count, std::vector<T>& taken) {
    count = std::min(count, items.size());
    const size_t step = (items.size() << 16) / count;
    const size_t start = Below(step >> 8) * size_t{256};
    taken.resize(count);
    for (size_t i = 0; i < count; ++i) taken[i] = items[(start + i * step) >> 16];
  }

  template <typename T>
  void Shuffle(std::span<T> items) {
    Choose(items, items.size());
  }

 private:
  uint64_t state_;
};

}  // namespace bocage
