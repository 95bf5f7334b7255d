// What workers run for the Fisher classifier.
#pragma once

#include "core/learners/fisher/classifier.h"
#include "core/learning/task.h"

namespace bocage::fisher {

inline constexpr auto kCodebooksTask = "fisher.codebooks";
inline constexpr auto kRidgeTask = "fisher.ridge";

struct PoolResult {
  void Write(ByteWriter& writer) const { writer.Put(weights, held_out_scores, novelty); }
  static PoolResult Read(ByteReader& reader, int class_count, int example_count) {
    return {
        Weights::Read(reader, class_count),
        reader.GetReals(static_cast<size_t>(example_count) * class_count, -kMaxScore, kMaxScore),
        reader.GetList<NoveltyDetector>(class_count)};
  }

  static constexpr float kMaxScore = 100;

  Weights weights;
  std::vector<float> held_out_scores;    // For each example, one for each class.
  std::vector<NoveltyDetector> novelty;  // One for the first pool, and none for the others.
};

// Takes a Dataset, and gives an Encoder.
StatusOr<std::string> FitCodebooks(const TaskContext& task);

// Takes a Dataset of one pool, and needs the codebooks. Gives a PoolResult.
StatusOr<std::string> FitPool(const TaskContext& task);

}  // namespace bocage::fisher
