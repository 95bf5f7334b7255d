// Plans of data sets that would take minutes to train on, and so have made-up digests.
#include <cstring>
#include <set>

#include "core/learners/anchored/grove_trainer.h"
#include "core/learners/anchored/learner.h"
#include "core/learners/anchored/tasks.h"
#include "core/learners/backbone/learner.h"
#include "core/learners/detector/learner.h"
#include "core/learners/detector/tasks.h"
#include "core/learners/fisher/plan.h"
#include "core/learners/paper/grower.h"
#include "core/learners/paper/learner.h"
#include "core/learning/calibration.h"
#include "core/learning/model_plan.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {
namespace {

constexpr int kPaperPreset = 1;

// An example's digest starts with its class and its index.
Dataset MadeUp(int images, int classes, int trees = 0, int preset = anchored::kPreset) {
  Dataset data{.options = {.preset = preset, .trees = trees},
               .summary = {.images = images, .classes = classes, .median_side = 32},
               .class_names = std::vector<std::string>(classes, "class")};
  for (int i = 0; i < images; ++i) {
    Example& example = data.examples.emplace_back();
    example.label = static_cast<int32_t>(int64_t{i} * classes / images);
    const std::array key = {example.label, i};
    std::memcpy(example.digest.data(), key.data(), sizeof key);
  }
  return data;
}

Status DrawShapes(std::span<const std::string> digests,
                  const std::function<void(const Picture&)>& take) {
  for (const std::string& digest : digests) {
    const auto [label, index] = ByteReader(digest).Get<std::array<int32_t, 2>>();
    Random random = Seeded(index);
    take(Shape(kShapes[label], 32, random));
  }
  return OkStatus();
}

TEST(Plans, SettingsFollowTheSizeOfTheSet) {
  const auto settings = [](int images, int classes, int side = 128) {
    const anchored::Settings s = anchored::Settings::For({images, classes, side});
    return std::tuple(s.views, s.leaves, s.epochs, s.max_rounds, s.hinge_loss);
  };
  EXPECT_EQ(settings(20, 5), std::tuple(1000, 128, 4, 1, false));
  EXPECT_EQ(settings(250, 5), std::tuple(1250, 128, 4, 1, false));
  EXPECT_EQ(settings(1000, 5), std::tuple(4000, 256, 4, 1, false));
  EXPECT_EQ(settings(5000, 5), std::tuple(10'000, 512, 4, 1, false));
  EXPECT_EQ(settings(12'000, 5), std::tuple(24'000, 512, 2, 1, false));
  EXPECT_EQ(settings(20'000, 5), std::tuple(40'000, 1024, 2, 1, false));
  EXPECT_EQ(settings(250, 5, /*side=*/28), std::tuple(4000, 256, 4, 4, false));
  EXPECT_EQ(settings(12'000, 5, /*side=*/28), std::tuple(24'000, 512, 2, 2, false));
  EXPECT_EQ(settings(1'000'000, 5), std::tuple(120'000, 1024, 1, 1, true));
  EXPECT_EQ(settings(5000, 100), std::tuple(10'000, 256, 4, 1, false));
  EXPECT_EQ(settings(3000, 1000), std::tuple(10'000, 256, 4, 1, false));
}

TEST(Plans, AGroveLearnsWithTheSettingsOfAHugeSetFromMoreThanOneChunkOfViews) {
  const Dataset data = MadeUp(40'000, 4, /*trees=*/20);
  const ModelPlan plan(data);
  const std::vector<Task> tasks = plan.Tasks({});
  InputCache cache;
  const std::string codes =
      Ok(RunTask({tasks[0].name, plan.Input(tasks[0]), {}, DrawShapes, cache}));
  Ok(plan.Check(tasks[0], codes));

  const anchored::InputSpec spec = anchored::Settings::For(data.summary).spec;
  auto input = Ok(Decode<anchored::GroveInput>(plan.Input(tasks[1]), "task", spec));
  EXPECT_EQ(input.views.size(), 80'000);
  EXPECT_EQ(input.data.examples.size(), 40'000);
  EXPECT_EQ(input.held_out.size(), 8000);
  // The first chunk is whole, and the views after it stand in for the other seven.
  for (int i = 0; i < 1000; ++i) input.views[kChunkViews + i] = input.views[kChunkViews + 10 * i];
  input.views.resize(kChunkViews + 1000);
  input.held_out.resize(200);
  const auto result = Ok(Decode<anchored::GroveResult>(
      Ok(RunTask({tasks[1].name, Encode(input), {codes}, DrawShapes, cache})), "result", spec, 4));
  int right = 0;
  for (size_t i = 0; i < input.held_out.size(); ++i) {
    right +=
        int{ArgMax(std::span(result.held_out_scores).subspan(4 * i, 4)) == input.held_out[i].label};
  }
  EXPECT_GE(right, 190);
}

TEST(Plans, KeepATasksInputBoundedAsTheSetGrows) {
  for (const int preset : {kPaperPreset, anchored::kPreset}) {
    const auto input_size = [&](int images) {
      const ModelPlan plan(MadeUp(images, 10, /*trees=*/20, preset));
      return static_cast<double>(plan.Input(plan.Tasks({})[1]).size());
    };
    // Both sets have more images than a round has views.
    EXPECT_NEAR(input_size(400'000) / input_size(150'000), 1, 0.01) << preset;
  }
}

TEST(Plans, AverageTheRidgesOfASetThatNoPoolHolds) {
  Dataset data = MadeUp(300, 4);
  // Eight views of each leave room for 256 examples.
  data.options.ignore_mirroring = data.options.ignore_rotation = true;
  const fisher::Plan plan(data);
  std::vector<Task> tasks;
  plan.AddTasks(tasks);
  ASSERT_EQ(tasks.size(), 1 + 2);
  InputCache cache;
  TaskResults results;
  for (const Task& task : tasks) {
    std::vector<std::string_view> needed;
    needed.reserve(task.needs.size());
    for (const TaskName& need : task.needs) needed.emplace_back(results.at(need));
    results[task.name] = Ok(RunTask({task.name, plan.Input(task), needed, DrawShapes, cache}));
    Ok(plan.Check(task, results[task.name]));
  }
  EXPECT_FALSE(plan.Check(tasks[1], results[tasks[2].name]).ok());
  std::vector<std::vector<float>> held_out;
  const fisher::Classifier classifier = Ok(plan.Assemble(results, held_out));
  for (size_t i = 0; i < held_out.size(); ++i)
    EXPECT_EQ(ArgMax(held_out[i]), data.examples[i].label);
  Random random = Seeded(1000);
  for (int label = 0; label < 4; ++label)
    EXPECT_NEAR(classifier.Classify(Shape(kShapes[label], 32, random)).scores[label], 1, 0.25);
}

TEST(Plans, KeepAFisherClassifiersTasksBoundedAsTheSetGrows) {
  for (const auto& [classes, pools] : {std::pair{10, 16}, {1000, 4}}) {
    const Dataset data = MadeUp(200'000, classes);
    const fisher::Plan plan(data);
    std::vector<Task> tasks;
    plan.AddTasks(tasks);
    EXPECT_EQ(tasks.size(), 1 + pools);
    EXPECT_LE(Ok(Decode<Dataset>(plan.Input(tasks.back()), "task")).examples.size(), 2048);
  }
}

TEST(Plans, SpreadALargeSetOverThePapersPoolsAndDrawEachTreesOwnCandidates) {
  const ModelPlan plan(MadeUp(6000, 4, /*trees=*/62, kPaperPreset));
  std::vector<int> groups;
  std::set<std::array<char, 32>> pictures;
  std::set<std::vector<paper::Relation>> subsets;
  for (const Task& task : plan.Tasks({})) {
    if (task.name.kind != paper::kTreesTask) continue;
    groups.push_back(task.group);
    const std::string bytes = plan.Input(task);
    ByteReader input(bytes);
    for (const Example& example : Dataset::Read(input).examples) pictures.insert(example.digest);
    for (uint32_t left = input.GetCount(1); left > 0; --left) {
      EXPECT_EQ(input.Get<int32_t>(), subsets.size());
      EXPECT_EQ(subsets.insert(input.GetVector<paper::Relation>()).first->size(), 100);
    }
  }
  EXPECT_THAT(groups, ElementsAre(0, 0, 0, 1, 1, 2, 2));
  EXPECT_EQ(pictures.size(), 6000);
  EXPECT_EQ(subsets.size(), 62);
}

TEST(Plans, GiveADetectorOfManyClassesMoreRoundsAndABoundedSample) {
  Dataset data = MadeUp(5000, 100);
  data.backgrounds.resize(400);
  const ModelPlan plan(data);
  const std::vector<Task> tasks = plan.Tasks({});
  ASSERT_EQ(tasks.size(), 1 + 5 + 1 + 15);
  EXPECT_EQ(tasks.back().name.ToString(), "detector.verifier/14");
  EXPECT_THAT(tasks.back().needs,
              ElementsAre(TaskName{anchored::kCodesTask}, TaskName{detector::kProposerTask}));
  EXPECT_NE(plan.GroupOf(tasks[1]), plan.GroupOf(tasks[7]));
  const auto input = Ok(Decode<detector::DetectorInput>(plan.Input(tasks.back()), "task"));
  EXPECT_EQ(input.data.examples.size(), detector::kMaxObjects);
  EXPECT_EQ(input.data.backgrounds.size(), detector::kMaxBackgrounds);

  data.class_names.resize(detector::kMaxClasses + 1);
  EXPECT_TRUE(Fails(Validate(data), Code::kFailedPrecondition, "for detection"));
}

TEST(Plans, AWorkerSaysWhichKindOfTaskItDoesNotKnow) {
  InputCache cache;
  EXPECT_TRUE(Fails(RunTask({.name = {"future.task"}, .cache = cache}), Code::kUnimplemented,
                    "'future.task'"));
}

TEST(Plans, ExamplesThatABackbonesRidgeLeavesOutStayHeldOutToShowWrongLabels) {
  constexpr int kImages = 3100;
  Dataset data = MadeUp(kImages, 2, /*trees=*/5);
  data.backbone = "digest";
  TrainingReport report;
  for (int i = 0; i < kImages; ++i) {
    const auto label = static_cast<float>(data.examples[i].label);
    report.held_out.push_back(i);
    report.held_out_confidences.push_back({0.8F - 0.6F * label, 0.2F + 0.6F * label});
  }
  TaskResults results = backbone::ResultsFromVectors(data, [&](int example) {
    const auto noise = static_cast<float>(Seeded(example).Uniform(-0.2, 0.2));
    return PooledVector::Of(std::vector{report.held_out_confidences[example][0], noise, 1.0F});
  });
  const auto plan = backbone::MakeLearner().plan(data);
  const Task ridge = plan->Tasks(results).back();
  std::vector<std::string_view> needed;
  needed.reserve(ridge.needs.size());
  for (const TaskName& need : ridge.needs) needed.emplace_back(results.at(need));
  InputCache cache;
  results[ridge.name] = Ok(RunTask({ridge.name, plan->Input(ridge), needed, DrawShapes, cache}));

  Ok(plan->Assemble(results, report));
  EXPECT_EQ(report.held_out_by_forest, 100);
  ASSERT_EQ(std::set(report.held_out.begin(), report.held_out.end()).size(), kImages);
  for (int i = 0; i < kImages; ++i)
    EXPECT_EQ(ArgMax(report.held_out_confidences[i]), data.examples[report.held_out[i]].label);
}

}  // namespace
}  // namespace bocage::test
