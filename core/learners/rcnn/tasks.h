// What workers run for the detector.
#pragma once

#include <vector>

#include "core/learners/rcnn/calibration.h"
#include "core/learners/rcnn/proposer.h"
#include "core/learners/rcnn/rescorer.h"
#include "core/learners/rcnn/verifier.h"
#include "core/learning/task.h"

namespace bocage::rcnn {

// The input of every kind of task.
struct DetectorInput {
  void Write(ByteWriter& writer) const {
    writer.Put(data, class_count, steps, synthetic_scenes);
    writer.PutString(backbone);
  }
  static DetectorInput Read(ByteReader& reader) {
    return {Dataset::Read(reader), reader.Get<int32_t>(), reader.Get<int32_t>(),
            reader.Get<int32_t>(), std::string(reader.GetString())};
  }

  Dataset data;  // The scenes, cutouts and backgrounds to use, with their folds.
  int32_t class_count = 0;
  int32_t steps = 0;  // For each network.
  int32_t synthetic_scenes = 0;
  std::string backbone;  // Its digest, if there is one.
};

struct ProposerResult {
  void Write(ByteWriter& writer) const { writer.Put(proposer, unsegmented); }
  static ProposerResult Read(ByteReader& reader) {
    return {Proposer::Read(reader), reader.GetVector<int32_t>()};
  }

  Proposer proposer;
  std::vector<int32_t> unsegmented;  // Among the input's examples.
};

// What the held-out scenes showed. With none, it is all as it starts.
struct Validation {
  void Write(ByteWriter& writer) const;
  static Validation Read(ByteReader& reader);

  Calibration calibration;
  int32_t scenes = 0;
  int32_t objects = 0;
  int32_t right = 0;
  int32_t false_alarms = 0;
  float map50 = 0;
};

struct VerifierResult {
  void Write(ByteWriter& writer) const { writer.Put(verifier, validation); }
  static VerifierResult Read(ByteReader& reader, int class_count) {
    return {Verifier::Read(reader, class_count), Validation::Read(reader)};
  }

  Verifier verifier;
  Validation validation;
};

struct RescorerResult {
  void Write(ByteWriter& writer) const { writer.Put(rescorer, validation); }
  static RescorerResult Read(ByteReader& reader, int class_count) {
    return {Rescorer::Read(reader, class_count), Validation::Read(reader)};
  }

  Rescorer rescorer;  // Its margin has no weight if it does not help.
  Validation validation;
};

// Gives a ProposerResult. It does not learn from held-out scenes that give an estimate: the real
// ones.
StatusOr<std::string> RunProposerTask(const TaskContext& task);

// Needs the proposer, and gives a VerifierResult. The first verifier is validated on the held-out
// scenes, and the others learn from them too.
StatusOr<std::string> RunVerifierTask(const TaskContext& task);

// Needs the proposer and, if there are real scenes, the first verifier. Gives a RescorerResult.
StatusOr<std::string> RunRescorerTask(const TaskContext& task);

}  // namespace bocage::rcnn
