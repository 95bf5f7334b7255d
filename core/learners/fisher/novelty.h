// Tells pictures of no known class. A linear score cannot, as it says only which class is the least
// unlike them; so the likeness of the nearest training pictures counts as well.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/learners/fisher/encoder.h"
#include "core/learning/calibration.h"
#include "core/learning/reject_threshold.h"

namespace bocage::fisher {

class NoveltyDetector {
 public:
  struct Example {
    const int16_t* vector;
    int label;
    int group;
    std::span<const float> held_out_scores;  // Empty if it could not be held out.
  };

  // `examples` are in order of class, and every class has some.
  static NoveltyDetector Fit(std::span<const Example> examples, int class_count);

  // Nothing if no example could be held out to set a threshold by.
  std::optional<float> FamiliarityOf(const int16_t* vector, std::span<const float> scores) const;

  void Write(ByteWriter& writer) const;
  static NoveltyDetector Read(ByteReader& reader, int class_count);

 private:
  // The part of a Fisher vector that is compared: the leading dimensions of the families of pixels
  // and colours. The rest varies too much between pictures of one class.
  static constexpr int kFirstFamily = 3;
  static constexpr int kKeySize = (kVectorSize - FirstOf(kFirstFamily)) / 2;
  using Key = std::array<int8_t, kKeySize>;

  static Key KeyOf(const int16_t* vector);

  // The mean cosine with the nearest keys of the best-scored classes, among those that `counts`.
  template <typename Counts>
  float Likeness(const Key& key, std::span<const float> scores, Counts counts) const;

  std::vector<Key> keys_;
  std::vector<int32_t> class_starts_;  // In keys_; and then their end.
  float score_weight_ = 0;             // Of the top score, added to the likeness.
  RejectThreshold reject_;
};

}  // namespace bocage::fisher
