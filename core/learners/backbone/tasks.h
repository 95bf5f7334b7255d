// What workers run for the backbone's classifier.
#pragma once

#include <string>
#include <vector>

#include "core/backbone/kernel_ridge.h"
#include "core/learning/reject_threshold.h"
#include "core/learning/task.h"

namespace bocage::backbone {

inline constexpr auto kVectorsTask = "backbone.vectors";
inline constexpr auto kRidgeTask = "backbone.ridge";

struct VectorsInput {
  void Write(ByteWriter& writer) const {
    writer.PutString(backbone);
    writer.Put(examples);
  }
  static VectorsInput Read(ByteReader& reader) {
    return {std::string(reader.GetString()), reader.GetVector<Example>()};
  }

  std::string backbone;  // Its digest.
  std::vector<Example> examples;
};

struct VectorsResult {
  void Write(ByteWriter& writer) const { writer.Put(vectors); }
  static VectorsResult Read(ByteReader& reader) { return {reader.GetList<PooledVector>()}; }

  std::vector<PooledVector> vectors;  // One for each example.
};

struct RidgeResult {
  static constexpr float kMaxScore = 100;

  void Write(ByteWriter& writer) const { writer.Put(ridge, reject, held_out_scores); }
  static RidgeResult Read(ByteReader& reader, int class_count, size_t example_count) {
    return {KernelRidge::Read(reader, class_count), RejectThreshold::Read(reader),
            reader.GetReals(example_count * class_count, -kMaxScore, kMaxScore)};
  }

  KernelRidge ridge;
  RejectThreshold reject;
  std::vector<float> held_out_scores;  // For each example, one for each class.
};

StatusOr<std::string> ComputeVectors(const TaskContext& task);

// Takes a Dataset, and needs the vectors of its examples, in order.
StatusOr<std::string> FitRidge(const TaskContext& task);

}  // namespace bocage::backbone
