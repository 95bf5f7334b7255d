#include "core/learners/fisher/classifier.h"

#include <array>

namespace bocage::fisher {

Answer Classifier::Classify(const Picture& picture) const {
  alignas(64) std::array<int16_t, kVectorSize> vector;
  encoder.Describe(picture, vector.data());
  Answer answer{.scores = weights.Scores(vector.data())};
  answer.familiarity = novelty.FamiliarityOf(vector.data(), answer.scores);
  return answer;
}

std::vector<float> Classifier::Votes(const Picture& picture, int label, int grid_side) const {
  std::vector<int16_t> vector(kVectorSize);
  std::vector<float> votes(grid_side * grid_side);
  const auto cell = [&](float place) {
    return static_cast<int>((place + 0.5F) * static_cast<float>(grid_side));
  };
  // What a code adds is shared among its patches.
  const auto vote = [&](int family, std::span<const Patch> patches, const uint8_t* codes) {
    std::array<float, kMaxCodes> leads{};
    for (int code = 0; code < kFamilies[family].codes; ++code) {
      leads[code] = weights.ScoreOfCode(vector.data(), label, family, code);
      for (int other = 0; other < weights.class_count(); ++other) {
        leads[code] -= weights.ScoreOfCode(vector.data(), other, family, code) /
                       static_cast<float>(weights.class_count());
      }
    }
    std::array<float, kMaxCodes> totals{};
    for (size_t i = 0; i < patches.size(); ++i) totals[codes[i]] += patches[i].weight;
    for (size_t i = 0; i < patches.size(); ++i) {
      votes[cell(patches[i].y) * grid_side + cell(patches[i].x)] +=
          leads[codes[i]] * patches[i].weight / totals[codes[i]];
    }
  };
  encoder.Describe(picture, vector.data(), vote);
  return votes;
}

}  // namespace bocage::fisher
