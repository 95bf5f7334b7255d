// What workers run for the anchored forest.
#pragma once

#include "core/learners/anchored/dictionary.h"
#include "core/learning/task.h"

namespace bocage::anchored {

struct GroveInput {
  void Write(ByteWriter& writer) const { writer.Put(data, views, trees, candidates, held_out); }
  static GroveInput Read(ByteReader& reader, const InputSpec& spec);

  Dataset data;                // With the examples that the grove's round has views of.
  std::vector<int32_t> views;  // For each view, the index of its example.
  int32_t trees = 0;
  Candidates candidates;
  std::vector<Example> held_out;  // To be scored by the grove.
};

// Takes a Dataset, and gives a ChannelModel.
StatusOr<std::string> FitCodes(const TaskContext& task);

// Takes a GroveInput and needs the codes. Gives a GroveResult.
StatusOr<std::string> TrainGrove(const TaskContext& task);

}  // namespace bocage::anchored
