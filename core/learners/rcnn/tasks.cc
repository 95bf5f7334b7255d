#include "core/learners/rcnn/tasks.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "core/learners/rcnn/proposer_trainer.h"
#include "core/learners/rcnn/rescorer_trainer.h"
#include "core/learners/rcnn/search.h"
#include "core/learners/rcnn/training_scenes.h"
#include "core/learners/rcnn/verifier_trainer.h"
#include "core/learning/detection_metrics.h"

namespace bocage::rcnn {
namespace {

// Real scenes have fewer objects than synthetic ones, and things unlike any background.
constexpr float kSyntheticFalsePositiveWeight = 4;

// The verifiers are nearly perfect on synthetic scenes and far from it on real ones, where a
// backbone does about as well on both. So weights cannot be fitted on those, and are fixed.
constexpr Rescorer::Weights kWeightsForCutouts = {.verifiers = 0.7F, .margin = 4};
constexpr Calibration kCalibrationForCutouts = {.intercept = -0.4F};
constexpr auto kWeightsToTry =
    std::to_array<Rescorer::Weights>({{1, 1, 0.03F}, {0.8F, 2.5F, 0.03F}, {0.6F, 4, 0.01F}});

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
                              int class_count,
                              const std::function<Detection(const TrainingScene&, const Detection&,
                                                            const VerifyBox&)>& rescore = nullptr) {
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
         Search(proposer, {&verifier, 1}, class_count, scene.planes, scene.sizes,
                scene.is_synthetic ? Effort::kThorough : Effort::kUsual,
                rescore ? std::bind_front(rescore, std::cref(scene)) : Rescore())) {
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

// Gives the backbone the weight that does best on the held-out scenes, which may be none.
StatusOr<Validation> FitWeights(const TaskContext& task, const Backbone& network,
                                const Proposer& proposer, const VerifierResult& verified,
                                std::span<const TrainingScene> scenes, int class_count,
                                Rescorer& rescorer) {
  // A smaller gain may be luck, and is not worth the network's time.
  constexpr float kMinGain = 0.01F;
  // Most boxes come up with every weight.
  std::map<std::pair<const TrainingScene*, std::array<float, 4>>, StatusOr<std::vector<float>>>
      scores;
  Status status;
  const auto rescore = [&](const TrainingScene& scene, const Detection& found,
                           const VerifyBox& verify) {
    const auto rescored = rescorer.Rescore(
        found, scene.planes,
        [&](const Box& box) {
          const auto [known, is_new] =
              scores.try_emplace({&scene, {box.x, box.y, box.width, box.height}});
          if (is_new) known->second = rescorer.Run(network, scene.planes, box);
          return known->second;
        },
        verify);
    status.Update(rescored.status());
    return rescored.value_or(found);
  };
  Validation best = verified.validation;
  Rescorer::Weights best_weights;
  for (const Rescorer::Weights& weights : kWeightsToTry) {
    rescorer.weights = weights;
    ASSIGN_OR_RETURN(const Validation tried,
                     Validate(task, proposer, verified.verifier, scenes, class_count, rescore));
    RETURN_IF_ERROR(status);
    if (tried.map50 < best.map50 + kMinGain) continue;
    best = tried;
    best_weights = weights;
  }
  rescorer.weights = best_weights;
  return best;
}

}  // namespace

void Validation::Write(ByteWriter& writer) const {
  writer.Put(calibration, scenes, objects, right, false_alarms, map50);
}

Validation Validation::Read(ByteReader& reader) {
  Validation read = {Calibration::Read(reader)};
  for (int32_t* count : {&read.scenes, &read.objects, &read.right, &read.false_alarms}) {
    *count = reader.Get<int32_t>();
    reader.Require(*count >= 0 && *count < 1'000'000'000);
  }
  read.map50 = reader.Get<float>();
  reader.Require(read.right <= read.objects && read.map50 >= 0 && read.map50 <= 1);
  return read;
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

StatusOr<std::string> RunRescorerTask(const TaskContext& task) {
  constexpr int kStepsPerLargeScene = 8;
  ASSIGN_OR_RETURN(const auto input, Decode<DetectorInput>(task.input, "task"));
  ASSIGN_OR_RETURN(const auto first_stage,
                   Decode<ProposerResult>(task.needed_results.at(0), "proposer"));
  ASSIGN_OR_RETURN(const BackbonePointer network, task.backbones(input.backbone));
  const auto shared = task.Shared<SharedScenes>(input);
  RETURN_IF_ERROR(shared->prepared.Prepare(task, input.data, input.class_count));
  const std::vector<TrainingScene>& scenes = shared->prepared.scenes();
  const std::vector<TrainingScene> large = shared->prepared.SynthesizeLarge(
      input.data, input.class_count, input.synthetic_scenes / kStepsPerLargeScene + kFolds);
  TrainingSetup setup = SetupFor(task, input);
  for (const TrainingScene& scene : scenes) {
    if (!scene.is_synthetic && !scene.is_held_out) setup.scenes.push_back(&scene);
  }
  for (const TrainingScene& scene : large) setup.scenes.push_back(&scene);

  RescorerResult result = {{.backbone = input.backbone,
                            .weights = kWeightsForCutouts,
                            .is_from_cutouts = input.data.scenes.empty()}};
  ASSIGN_OR_RETURN(
      result.rescorer.ridge,
      TrainRescorer(setup, *network, first_stage.proposer, result.rescorer.is_from_cutouts,
                    {input.data.options.seed, Purpose::kRidgeView}));
  if (input.data.scenes.empty()) {
    result.validation.calibration = kCalibrationForCutouts;
    return Encode(result);
  }
  ASSIGN_OR_RETURN(const auto verified, Decode<VerifierResult>(task.needed_results.at(1),
                                                               "verifier", input.class_count));
  if (verified.validation.objects == 0) {
    // Too few scenes to hold any out, and so to train the verifiers well.
    result.rescorer.weights = kWeightsToTry.back();
    return Encode(result);
  }
  ASSIGN_OR_RETURN(result.validation, FitWeights(task, *network, first_stage.proposer, verified,
                                                 scenes, input.class_count, result.rescorer));
  return Encode(result);
}

}  // namespace bocage::rcnn
