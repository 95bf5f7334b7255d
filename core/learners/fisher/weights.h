#pragma once

#include <span>
#include <vector>

#include "core/learners/fisher/encoder.h"

namespace bocage::fisher {

// A linear function of a Fisher vector for each class, with a byte for each weight.
class Weights {
 public:
  explicit Weights(int class_count = 0)
      : steps_(static_cast<size_t>(class_count) * kVectorSize),
        units_(class_count * kFamilyCount) {}

  static Weights Mean(std::span<const Weights> all);

  int class_count() const { return static_cast<int>(units_.size()) / kFamilyCount; }

  // Rounds and stores a class's weights for one family's part of the vector.
  void Set(int label, int family, std::span<const float> exact);

  std::vector<float> Scores(const int16_t* vector) const;
  // What one code of a family adds to a class's score.
  float ScoreOfCode(const int16_t* vector, int label, int family, int code) const;

  void Write(ByteWriter& writer) const { writer.Put(steps_, units_); }
  static Weights Read(ByteReader& reader, int class_count);

 private:
  static size_t Place(int label, int family) {
    return static_cast<size_t>(label) * kVectorSize + FirstOf(family);
  }
  float ScoreOfPart(const int16_t* vector, int label, int family, int first, int count) const;

  std::vector<int8_t> steps_;
  std::vector<float> units_;  // By class and family.
};

}  // namespace bocage::fisher
