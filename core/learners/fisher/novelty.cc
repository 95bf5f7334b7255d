#include "core/learners/fisher/novelty.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

namespace bocage::fisher {
namespace {

constexpr int kNeighbours = 3;
constexpr int kClassesSearched = 3;
constexpr int kMaxHeldOut = 600;
constexpr float kFamilyLength = 600;  // Of each family's part of a key.

struct Sample {
  float likeness;
  float top_score;
};

std::vector<float> ValuesOf(std::span<const Sample> samples, auto value) {
  std::vector<float> values(samples.size());
  std::ranges::transform(samples, values.begin(), value);
  return values;
}

}  // namespace

NoveltyDetector::Key NoveltyDetector::KeyOf(const int16_t* vector) {
  constexpr int kKept = kDimensions / 2;
  Key key;
  int8_t* next = key.data();
  for (int family = kFirstFamily; family < kFamilyCount; ++family) {
    int squares = 1;
    for (int first = FirstOf(family); first < FirstOf(family + 1); first += kDimensions)
      squares = std::inner_product(vector + first, vector + first + kKept, vector + first, squares);
    const float scale = kFamilyLength / std::sqrt(static_cast<float>(squares));
    for (int first = FirstOf(family); first < FirstOf(family + 1); first += kDimensions) {
      next = std::transform(vector + first, vector + first + kKept, next, [scale](float value) {
        const int rounded = static_cast<int>(scale * value + std::copysign(0.5F, value));
        return static_cast<int8_t>(std::clamp(rounded, -127, 127));
      });
    }
  }
  return key;
}

template <typename Counts>
float NoveltyDetector::Likeness(const Key& key, std::span<const float> scores,
                                Counts counts) const {
  alignas(64) std::array<int16_t, kKeySize> wide;
  std::ranges::copy(key, wide.begin());
  std::vector<int> classes(std::min<size_t>(kClassesSearched, scores.size()));
  const auto rank = [&](int label) { return std::pair(-scores[label], label); };
  std::ranges::partial_sort_copy(std::views::iota(0, static_cast<int>(scores.size())), classes, {},
                                 rank, rank);
  std::vector<int32_t> products;
  for (const int label : classes) {
    for (int i = class_starts_[label]; i < class_starts_[label + 1]; ++i) {
      if (counts(i)) products.push_back(Dot(wide, keys_[i].data()));
    }
  }
  if (products.empty()) return 0;
  const int count = std::min<int>(kNeighbours, static_cast<int>(products.size()));
  std::ranges::partial_sort(products, products.begin() + count, std::greater());
  const int mean = std::accumulate(products.begin(), products.begin() + count, 0) / count;
  return static_cast<float>(mean) / ((kFamilyCount - kFirstFamily) * kFamilyLength * kFamilyLength);
}

NoveltyDetector NoveltyDetector::Fit(std::span<const Example> examples, int class_count) {
  NoveltyDetector detector;
  detector.class_starts_.resize(class_count + 1);
  for (const Example& example : examples) {
    detector.keys_.push_back(KeyOf(example.vector));
    detector.class_starts_[example.label + 1] = static_cast<int32_t>(detector.keys_.size());
  }
  std::vector<Sample> known;
  std::vector<Sample> strangers;
  for (size_t i = 0; i < examples.size(); i += examples.size() / kMaxHeldOut + 1) {
    const Example& example = examples[i];
    if (example.held_out_scores.empty()) continue;
    std::vector<float> scores(example.held_out_scores.begin(), example.held_out_scores.end());
    const auto sample = [&](int Example::* differing) {
      const auto counts = [&](int other) {
        return examples[other].*differing != example.*differing;
      };
      return Sample{detector.Likeness(detector.keys_[i], scores, counts), std::ranges::max(scores)};
    };
    known.push_back(sample(&Example::group));
    // Its own class's score is shared among the others, as it would be were that class not known.
    const float own = std::exchange(scores[example.label], -1);
    strangers.push_back(sample(&Example::label));
    strangers.back().top_score += own / static_cast<float>(class_count);
  }
  if (known.empty()) return detector;

  detector.score_weight_ = std::min(1.0F, 0.5F * Deviation(ValuesOf(known, &Sample::likeness)) /
                                              Deviation(ValuesOf(known, &Sample::top_score)));
  const auto combined = [&](const Sample& sample) {
    return sample.likeness + detector.score_weight_ * sample.top_score;
  };
  detector.reject_ = RejectThreshold::Fit(ValuesOf(known, combined), ValuesOf(strangers, combined));
  return detector;
}

std::optional<float> NoveltyDetector::FamiliarityOf(const int16_t* vector,
                                                    std::span<const float> scores) const {
  const float likeness = Likeness(KeyOf(vector), scores, [](int) { return true; });
  return reject_.FamiliarityOf(likeness + score_weight_ * std::ranges::max(scores));
}

void NoveltyDetector::Write(ByteWriter& writer) const {
  writer.Put(keys_, class_starts_, score_weight_, reject_);
}

NoveltyDetector NoveltyDetector::Read(ByteReader& reader, int class_count) {
  NoveltyDetector read;
  read.keys_ = reader.GetVector<Key>();
  read.class_starts_ = reader.GetVector<int32_t>();
  read.score_weight_ = reader.Get<float>();
  read.reject_ = RejectThreshold::Read(reader);
  const std::vector<int32_t>& starts = read.class_starts_;
  reader.Require(std::abs(read.score_weight_) < 1e6F && std::ssize(starts) == class_count + 1 &&
                 starts.front() == 0 && std::ranges::is_sorted(starts) &&
                 starts.back() == std::ssize(read.keys_));
  return read;
}

}  // namespace bocage::fisher
