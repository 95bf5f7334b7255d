#include "core/learners/fisher/weights.h"

#include <algorithm>
#include <cmath>

namespace bocage::fisher {

Weights Weights::Mean(std::span<const Weights> all) {
  if (all.size() == 1) return all.front();
  Weights mean(all.front().class_count());
  for (int label = 0; label < mean.class_count(); ++label) {
    for (int family = 0; family < kFamilyCount; ++family) {
      std::vector<float> sum(VectorSize(kFamilies[family]));
      for (const Weights& one : all) {
        const float unit =
            one.units_[label * kFamilyCount + family] / static_cast<float>(all.size());
        const int8_t* steps = &one.steps_[Place(label, family)];
        for (size_t i = 0; i < sum.size(); ++i) sum[i] += unit * static_cast<float>(steps[i]);
      }
      mean.Set(label, family, sum);
    }
  }
  return mean;
}

void Weights::Set(int label, int family, std::span<const float> exact) {
  float largest = 1e-20F;
  for (const float weight : exact) largest = std::max(largest, std::abs(weight));
  const float unit = units_[label * kFamilyCount + family] = largest / 127;
  std::ranges::transform(exact, &steps_[Place(label, family)], [unit](float weight) {
    return static_cast<int8_t>(weight / unit + std::copysign(0.5F, weight));
  });
}

float Weights::ScoreOfPart(const int16_t* vector, int label, int family, int first,
                           int count) const {
  const int32_t sum = Dot({vector + FirstOf(family) + first, static_cast<size_t>(count)},
                          &steps_[Place(label, family) + first]);
  return units_[label * kFamilyCount + family] * static_cast<float>(sum);
}

std::vector<float> Weights::Scores(const int16_t* vector) const {
  std::vector<float> scores(class_count());
  for (int family = 0; family < kFamilyCount; ++family) {
    for (int label = 0; label < class_count(); ++label)
      scores[label] += ScoreOfPart(vector, label, family, 0, VectorSize(kFamilies[family]));
  }
  return scores;
}

float Weights::ScoreOfCode(const int16_t* vector, int label, int family, int code) const {
  return ScoreOfPart(vector, label, family, code * 2 * kDimensions, 2 * kDimensions);
}

Weights Weights::Read(ByteReader& reader, int class_count) {
  Weights weights;
  weights.steps_ = reader.GetVector<int8_t>();
  weights.units_ = reader.GetReals(class_count * kFamilyCount, 0, 1);
  reader.Require(weights.steps_.size() == Place(class_count, 0));
  return weights;
}

}  // namespace bocage::fisher
