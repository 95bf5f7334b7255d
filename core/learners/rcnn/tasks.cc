#include "core/learners/rcnn/tasks.h"

#include <algorithm>
#include <utility>

#include "core/learners/rcnn/proposer_trainer.h"
#include "core/learners/rcnn/search.h"
#include "core/learners/rcnn/training_scenes.h"
#include "core/learners/rcnn/verifier_trainer.h"
#include "core/learning/detection_metrics.h"

namespace bocage::rcnn {
namespace {

// Real scenes have fewer objects than synthetic ones, and things unlike any background.
constexpr float kSyntheticFalsePositiveWeight = 4;

// What the tasks of one worker share.
struct SharedScenes {
  explicit SharedScenes(const DetectorInput& input)
      : prepared(input.data, input.synthetic_scenes),
        negatives(prepared.scenes().size()),
        mining(static_cast<int>(negatives.size()), /*chunk_size=*/10) {}

  TrainingScenes prepared;
  std::vector<std::vector<Detection>> negatives;  // Of each scene.
  SharedWork mining;
};

// With no scenes yet.
TrainingSetup SetupFor(const TaskContext& task, const DetectorInput& input) {
  return {.class_count = input.class_count,
          .invariances = {.mirror = input.data.options.ignore_mirroring,
                          .rotation = input.data.options.ignore_rotation},
          .steps = input.steps,
          .check_cancelled = [&task] { return task.CheckCancelled(); }};
}

StatusOr<Validation> Validate(const TaskContext& task, const Proposer& proposer,
                              const Verifier& verifier, std::span<const TrainingScene> scenes,
                              int class_count) {
  std::vector<std::pair<std::vector<DetectionMetrics::Truth>, std::vector<DetectionMetrics::Found>>>
      answers;
  std::vector<Calibration::Sample> samples;
  for (const TrainingScene& scene : scenes) {
    if (!scene.is_held_out) continue;
    RETURN_IF_ERROR(task.CheckCancelled());
    auto& [truths, found] = answers.emplace_back();
    for (const Detection& object : scene.objects) truths.push_back({object.label, object.box});
    const size_t first = samples.size();
    for (const auto& [label, confidence, box] :
         Search(proposer, {&verifier, 1}, class_count, scene.planes, scene.sizes)) {
      found.push_back({label, confidence, box});
      samples.push_back({confidence, true});
    }
    const DetectionMetrics::Mistakes mistakes = DetectionMetrics(0).AddScene(truths, found);
    for (const int wrong : mistakes.false_alarms) {
      samples[first + wrong].is_right = false;
      if (scene.is_synthetic) samples[first + wrong].weight = kSyntheticFalsePositiveWeight;
    }
  }
  if (answers.empty()) return Validation();
  const Calibration calibration = Calibration::Fit(samples);
  DetectionMetrics metrics;
  for (auto& [truths, found] : answers) {
    for (auto& each : found) each.confidence = calibration.Apply(each.confidence);
    metrics.AddScene(truths, found);
  }
  const DetectionMetrics::Score total = metrics.Total();
  return Validation{calibration, metrics.scene_count(), total.objects,
                    total.right, total.false_alarms,    static_cast<float>(total.ap50)};
}

}  // namespace

void VerifierResult::Write(ByteWriter& writer) const {
  const auto& [calibration, scenes, objects, right, false_alarms, map50] = validation;
  writer.Put(verifier, calibration, scenes, objects, right, false_alarms, map50);
}

VerifierResult VerifierResult::Read(ByteReader& reader, int class_count) {
  VerifierResult result = {Verifier::Read(reader, class_count), {Calibration::Read(reader)}};
  auto& [calibration, scenes, objects, right, false_alarms, map50] = result.validation;
  for (int32_t* count : {&scenes, &objects, &right, &false_alarms}) {
    *count = reader.Get<int32_t>();
    reader.Require(*count >= 0 && *count < 1'000'000'000);
  }
  map50 = reader.Get<float>();
  reader.Require(right <= objects && map50 >= 0 && map50 <= 1);
  return result;
}

StatusOr<std::string> RunProposerTask(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto input, Decode<DetectorInput>(task.input, "task"));
  const auto shared = task.Shared<SharedScenes>(input);
  RETURN_IF_ERROR(shared->prepared.Prepare(task, input.data, input.class_count));
  TrainingSetup setup = SetupFor(task, input);
  for (const TrainingScene& scene : shared->prepared.scenes()) {
    if (!scene.is_held_out || scene.is_synthetic) setup.scenes.push_back(&scene);
  }
  ProposerResult result;
  ASSIGN_OR_RETURN(result.proposer,
                   TrainProposer(setup, {input.data.options.seed, Purpose::kProposer}));
  for (int i = 0; i < std::ssize(input.data.examples); ++i) {
    if (!shared->prepared.IsSegmented(i)) result.unsegmented.push_back(i);
  }
  return Encode(result);
}

StatusOr<std::string> RunVerifierTask(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto input, Decode<DetectorInput>(task.input, "task"));
  ASSIGN_OR_RETURN(const auto first_stage,
                   Decode<ProposerResult>(task.needed_results.at(0), "proposer"));
  const auto shared = task.Shared<SharedScenes>(input);
  RETURN_IF_ERROR(shared->prepared.Prepare(task, input.data, input.class_count));
  const std::vector<TrainingScene>& scenes = shared->prepared.scenes();
  RETURN_IF_ERROR(shared->mining.Join([&](int first, int count) {
    for (int i = first; i < first + count; ++i) {
      shared->negatives[i] = MineHardNegatives(first_stage.proposer, scenes[i]);
    }
    return task.CheckCancelled();
  }));

  const bool validates = task.name.number == 0;
  TrainingSetup setup = SetupFor(task, input);
  std::vector<std::vector<Detection>> negatives;
  for (size_t i = 0; i < scenes.size(); ++i) {
    if (validates && scenes[i].is_held_out) continue;
    setup.scenes.push_back(&scenes[i]);
    negatives.push_back(shared->negatives[i]);
  }
  const Random random(input.data.options.seed, Purpose::kRefit,
                      {static_cast<uint64_t>(task.name.number)});
  ASSIGN_OR_RETURN(Verifier verifier, TrainVerifier(setup, negatives, random));
  Validation validation;
  if (validates) {
    ASSIGN_OR_RETURN(validation,
                     Validate(task, first_stage.proposer, verifier, scenes, input.class_count));
  }
  return Encode(VerifierResult{std::move(verifier), validation});
}

}  // namespace bocage::rcnn
