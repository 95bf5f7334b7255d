// Models, and what coordinators and workers send each other to make one.
#include <memory>
#include <utility>

#include "core/base/digest.h"
#include "core/learners/anchored/forest.h"
#include "core/learners/anchored/grove_trainer.h"
#include "core/learners/fisher/tasks.h"
#include "core/learners/paper/forest.h"
#include "core/learners/paper/grower.h"
#include "core/learning/model.h"
#include "tests/fuzz/targets.h"
#include "tests/support/anchored_scene.h"

namespace bocage::fuzz {
namespace {

constexpr int kClasses = 3;

// The parts of two small models.
struct ModelParts {
  ModelParts() {
    for (int i = 0; i < 2 * kClasses; ++i) {
      greys.push_back(test::Shape(test::kShapes[i % kClasses], paper::kSide, scene.random));
    }
    code_tree = CodeTree::Fit(greys, CodeTree::kPaperTolerance, test::Seeded(0));
    std::vector<paper::CodedExample> examples(greys.size());
    for (int i = 0; i < std::ssize(greys); ++i)
      examples[i].Assign(code_tree, greys[i], i % kClasses);
    paper::Grower grower(examples, 0);
    for (int i = 0; i < 2; ++i) trees.trees.push_back(grower.Grow(i, paper::DrawRelations(0, i)));

    scene.grove.trees.resize(2);
    scene.grove.weights.steps.resize(scene.grove.CountLeaves() * kClasses + LeafWeights::kSlack);
    channel_model = anchored::ChannelModel::Fit(scene.settings.spec, {scene.view.grey}, 0);
  }

  test::AnchoredScene scene{kClasses};
  std::vector<Picture> greys;
  Picture photo = test::Blobs(paper::kSide, paper::kSide, 3, scene.random);
  CodeTree code_tree;
  paper::Trees trees;
  anchored::ChannelModel channel_model;
  Calibration calibration{.class_bias = std::vector<float>(kClasses)};
};

const ModelParts& Parts() {
  static const ModelParts parts;
  return parts;
}

Model PaperModel(const CodeTree& code_tree, const paper::Trees& trees) {
  return {{"a", "b", "c"}, {std::make_shared<paper::Forest>(kClasses, code_tree, trees)}};
}

Model AnchoredModel(const anchored::ChannelModel& channel_model, const anchored::Grove& grove,
                    const Calibration& calibration) {
  return {{"a", "b", "c"},
          {std::make_shared<anchored::Forest>(
              anchored::Forest::Parts{kClasses, channel_model, {grove}, {}, calibration})}};
}

bool UseModel(const Model& model) {
  if (model.Find<Forest>() == nullptr) return true;
  const Picture& picture = model.forest().side() ? Parts().greys.front() : Parts().photo;
  const Prediction prediction = model.forest().Classify(picture);
  Require(prediction.confidences.size() == model.labels.size(), "each class has a confidence");
  for (const float confidence : prediction.confidences) RequireShare(confidence);
  model.forest().Explain(picture, ArgMax(prediction.confidences));
  const Embedding embedding = model.forest().Embed(picture);
  RequireShare(embedding.Similarity(embedding));
  Require(Model::Parse(model.Serialize()).ok(), "a model that was accepted can be read again");
  return true;
}

// Inputs have no digest, as no mutation would get past it.
bool RunModel(std::string_view bytes) {
  const StatusOr<Model> model = Model::Parse(std::string(bytes) + Digest(bytes));
  return model.ok() && UseModel(*model);
}

std::string WithoutDigest(const Model& model) {
  const std::string bytes = model.Serialize();
  return bytes.substr(0, bytes.size() - Digest("").size());
}

bool RunPaperResult(std::string_view bytes) {
  if (const auto code_tree = Decode<CodeTree>(bytes, "code tree"); code_tree.ok()) {
    return UseModel(PaperModel(*code_tree, Parts().trees));
  }
  const auto trees = Decode<paper::Trees>(bytes, "trees", kClasses);
  return trees.ok() && UseModel(PaperModel(Parts().code_tree, *trees));
}

bool RunGroveResult(std::string_view bytes) {
  const auto result =
      Decode<anchored::GroveResult>(bytes, "result", Parts().channel_model.spec, kClasses);
  if (!result.ok()) return false;
  std::vector<OutOfFoldScore> held_out;
  const std::span scores = result->held_out_scores;
  for (int i = 0; i < std::ssize(scores) / kClasses; ++i) {
    const std::span own = scores.subspan(i * kClasses, kClasses);
    held_out.push_back({i % kClasses, {own.begin(), own.end()}});
  }
  return UseModel(AnchoredModel(Parts().channel_model, result->grove,
                                Calibration::Fit(held_out, std::vector{100, 100, 4})));
}

std::vector<std::string> GroveResultSeeds() {
  // So many scores that mutations find them beside the grove.
  std::vector<float> scores(200 * kClasses);
  Random random = test::Seeded(1);
  for (float& score : scores) score = static_cast<float>(random.Uniform(-0.2, 1));
  return {Encode(anchored::GroveResult{Parts().scene.grove, scores})};
}

// The results of the two tasks of a Fisher classifier, on two shapes of each class.
struct FisherResults {
  static constexpr int kExamples = 2 * kClasses;

  FisherResults() {
    Dataset data{.summary = {.images = kExamples, .classes = kClasses}};
    for (int i = 0; i < kExamples; ++i)
      data.examples.push_back(
          {.digest = {static_cast<char>(i % 2 * kClasses + i / 2)}, .label = i / 2});
    const PictureSource pictures = [](auto digests, const auto& take) {
      for (const std::string& digest : digests) take(Parts().greys[digest[0]]);
      return OkStatus();
    };
    InputCache cache;
    const std::string input = Encode(data);
    encoder = fisher::FitCodebooks({{fisher::kCodebooksTask}, input, {}, pictures, cache}).value();
    pool = fisher::FitPool({{fisher::kRidgeTask}, input, {encoder}, pictures, cache}).value();
  }

  std::string encoder;
  std::string pool;
};

const FisherResults& Fisher() {
  static const FisherResults results;
  return results;
}

bool RunFisherResult(std::string_view bytes) {
  const auto parse_pool = [](std::string_view result) {
    return Decode<fisher::PoolResult>(result, "result", kClasses, FisherResults::kExamples);
  };
  auto encoder = Decode<fisher::Encoder>(bytes, "codebooks");
  const auto pool = parse_pool(encoder.ok() ? Fisher().pool : bytes);
  if (!pool.ok() || pool->novelty.empty()) return false;
  if (!encoder.ok()) encoder = Decode<fisher::Encoder>(Fisher().encoder, "codebooks");
  return UseModel({{"a", "b", "c"},
                   {std::make_shared<anchored::Forest>(anchored::Forest::Parts{
                       kClasses,
                       Parts().channel_model,
                       {Parts().scene.grove},
                       {},
                       Parts().calibration,
                       fisher::Classifier{*encoder, pool->weights, pool->novelty.front()},
                       {0.5F}})}});
}

bool RunTask(std::string_view bytes) {
  const test::AnchoredScene& scene = Parts().scene;
  if (const auto channel_model = Decode<anchored::ChannelModel>(bytes, "model");
      channel_model.ok()) {
    return channel_model->spec == scene.settings.spec &&
           UseModel(AnchoredModel(*channel_model, scene.grove, Parts().calibration));
  }
  const auto candidates = Decode<anchored::Candidates>(bytes, "task", scene.settings.spec);
  if (!candidates.ok()) return false;
  const std::vector<anchored::Query> dictionary = MakeDictionary(
      *candidates, [&](int) -> const auto& { return scene.pooled; }, test::Seeded(0));
  Require(dictionary.size() == anchored::kDictionarySize, "a dictionary is full");
  std::vector<anchored::AnchorSet> answers(dictionary.size());
  Answer(dictionary, scene.pooled, answers.data());
  return true;
}

}  // namespace

std::vector<Target> ModelTargets() {
  return {
      {"anchored-model", RunModel,
       [] {
         return std::vector{WithoutDigest(
             AnchoredModel(Parts().channel_model, Parts().scene.grove, Parts().calibration))};
       }},
      {"paper-model", RunModel,
       [] { return std::vector{WithoutDigest(PaperModel(Parts().code_tree, Parts().trees))}; }},
      {"tagged-model", RunModel,
       [] {
         Model model = PaperModel(Parts().code_tree, Parts().trees);
         model.parts.push_back(model.parts[0]);
         return std::vector{WithoutDigest(model)};
       }},
      {"anchored-task", RunTask,
       [] {
         return std::vector{Encode(Parts().channel_model),
                            Encode(anchored::Candidates::Draw(Parts().scene.settings, 0, 0))};
       }},
      {"anchored-result", RunGroveResult, GroveResultSeeds},
      {"fisher-result", RunFisherResult,
       [] { return std::vector{Fisher().encoder, Fisher().pool}; }},
      {"paper-result", RunPaperResult,
       [] { return std::vector{Encode(Parts().code_tree), Encode(Parts().trees)}; }},
  };
}

}  // namespace bocage::fuzz
