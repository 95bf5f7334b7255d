#include "core/detection/finder_trainer.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/detection/vote_refit.h"
#include "core/forest/anchored/anchor_samples.h"
#include "core/forest/anchored/grower.h"

namespace bocage::detection {
namespace {

using anchored::AnchorSamples;
using anchored::PooledView;

constexpr int kTilesAcross = 2;
constexpr int kBackground = 0;

// Keys the random choices of each step apart.
enum Step : uint8_t { kGrowing, kRefitting, kDictionary, kTrees, kOrder };

// A scene that is one level of a few tiles.
struct LevelScene {
  TurnedScene upright() const { return TurnedScene(octaves); }

  StagedScene staged;
  Octaves octaves;
  float cell;
};

// What the trees learn to tell apart: the background, and each quarter of each class.
int PartAt(const LevelScene& scene, int column, int row) {
  const Picture& owners = scene.staged.owners;
  const float x = scene.cell * (static_cast<float>(column) + 0.5F);
  const float y = scene.cell * (static_cast<float>(row) + 0.5F);
  // A cell that an object only touches sees its outline, which says much.
  int owner = 0;
  for (const int spot : {4, 1, 3, 5, 7, 0, 2, 6, 8}) {
    const auto near = [&](float middle, int step) {
      return std::min(static_cast<int>(middle + static_cast<float>(step - 1) * scene.cell / 2.01F),
                      owners.width - 1);
    };
    if (owner == 0) owner = owners.Row(near(y, spot / 3))[near(x, spot % 3)];
  }
  if (owner == 0) return kBackground;
  const StagedScene::Actor& actor = scene.staged.actors[owner - 1];
  return 1 + 4 * actor.label + 2 * int{x < actor.frame().x} + int{y < actor.frame().y};
}

class FinderTrainer {
 public:
  FinderTrainer(const anchored::Lens& lens, const Stage& stage, uint64_t seed,
                const std::function<Status()>& go_on)
      : lens_(lens), stage_(stage), seed_(seed), go_on_(go_on) {}

  Status Grow(const anchored::Candidates& candidates, int scenes, int leaves) {
    MakeDictionary(candidates);
    AnchorSamples samples;
    for (int number = 0; number < scenes; ++number) {
      RETURN_IF_ERROR(go_on_());
      Sample(number, samples);
    }
    for (int tree = 0; tree < kFinderTrees; ++tree) {
      const anchored::TreeRecipe recipe = {.most_leaves = leaves, .asks_tone = tree % 8 == 1};
      finder_.grove.trees.push_back(GrowTree(samples, recipe, RandomFor(kTrees, tree)));
    }
    return OkStatus();
  }

  Status Refit(int scenes) {
    std::vector<std::pair<Level, std::vector<Frame>>> lessons;
    for (int number = 0; number < scenes; ++number) {
      RETURN_IF_ERROR(go_on_());
      Random random = RandomFor(kRefitting, number);
      // Objects of other levels teach the votes to mind size.
      const LevelScene scene = Compose(number, /*leeway=*/random.Chance(0.3) ? 2 : 1.05, random);
      auto& [level, frames] = lessons.emplace_back();
      level = surveyor_.Survey(lens_, finder_.grove, scene.upright(), scene.cell);
      for (const StagedScene::Actor& actor : scene.staged.actors) frames.push_back(actor.frame());
    }
    Random random = RandomFor(kOrder);
    VoteRefit refit(finder_.grove, settings_.epochs * scenes, RandomFor(kOrder, 1));
    for (int epoch = 0; epoch < settings_.epochs; ++epoch) {
      random.Shuffle(std::span(lessons));
      for (const auto& [level, frames] : lessons) {
        RETURN_IF_ERROR(go_on_());
        refit.Learn(level, frames);
      }
    }
    refit.Finish(finder_);
    return OkStatus();
  }

  Finder Take() && { return std::move(finder_); }

 private:
  Random RandomFor(Step step, uint64_t number = 0) const {
    return {seed_, Purpose::kFinder, {step, number}};
  }

  // Objects may be smaller or larger than the level's by the factor `leeway`.
  LevelScene Compose(int number, double leeway, Random& random) const {
    const int side = 32 * random.Between(6, 9);
    const float cell = static_cast<float>(side) / (kTilesAcross * kTileStride);
    const Script script = {.side = side,
                           .objects = random.Chance(0.25) ? 0 : 5,
                           .smallest = kFewestCells * cell / leeway,
                           .largest = kFewestCells * cell * kLevelStep * leeway,
                           .fold = number % anchored::kFolds};
    StagedScene staged = stage_.Compose(script, {random.Next(), Purpose::kStaging});
    Octaves octaves(staged.picture);
    return {std::move(staged), std::move(octaves), cell};
  }

  void MakeDictionary(const anchored::Candidates& candidates) {
    const auto view = [&](int number) -> const PooledView& {
      Random random = RandomFor(kDictionary, number + 1);
      const LevelScene scene = Compose(number, 1, random);
      return surveyor_.LookAtTile(lens_, scene.upright(), scene.cell, 0, 0);
    };
    finder_.grove.dictionary = anchored::MakeDictionary(candidates, view, RandomFor(kDictionary));
  }

  void Sample(int number, AnchorSamples& samples) {
    Random random = RandomFor(kGrowing, number);
    const LevelScene scene = Compose(number, 1.05, random);
    for (int tile = 0; tile < kTilesAcross * kTilesAcross; ++tile) {
      const int column = tile % kTilesAcross * kTileStride;
      const int row = tile / kTilesAcross * kTileStride;
      std::vector<AnchorSamples::Labelled> anchors;
      for (int y = 0; y < kTileStride; ++y) {
        for (int x = 0; x < kTileStride; ++x) {
          const int part = PartAt(scene, column + x, row + y);
          if (random.Chance(part == kBackground ? 0.1 : 0.5))
            anchors.push_back({AnchorOf(x, y), part});
        }
      }
      samples.Add(finder_.grove.dictionary,
                  surveyor_.LookAtTile(lens_, scene.upright(), scene.cell, column, row), anchors);
    }
  }

  Surveyor surveyor_;
  const anchored::Lens& lens_;
  const anchored::Settings settings_ = FinderSettings(lens_.optics);
  const Stage& stage_;
  uint64_t seed_;
  const std::function<Status()>& go_on_;
  Finder finder_;
};

}  // namespace

void FinderResult::Write(ByteWriter& writer) const {
  finder.Write(writer);
  writer.PutVector(unseparated);
}

FinderResult FinderResult::Read(ByteReader& reader, const anchored::Optics& optics) {
  return {Finder::Read(reader, optics), reader.GetVector<int32_t>()};
}

StatusOr<Finder> TrainFinder(const anchored::Lens& lens, const anchored::Candidates& candidates,
                             const Stage& stage, const Sizes& sizes, uint64_t seed,
                             const std::function<Status()>& go_on) {
  FinderTrainer trainer(lens, stage, seed, go_on);
  RETURN_IF_ERROR(trainer.Grow(candidates, sizes.growing_scenes, sizes.finder_leaves));
  RETURN_IF_ERROR(trainer.Refit(sizes.refit_scenes));
  return std::move(trainer).Take();
}

}  // namespace bocage::detection
