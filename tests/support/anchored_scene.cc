#include "tests/support/anchored_scene.h"

namespace bocage::test {

AnchoredScene::AnchoredScene(int class_count)
    : settings(anchored::Settings::For(
          {.images = 100, .classes = 2, .median_side = 200, .colour = true})),
      source(Blobs(200, 150, 3, random)) {
  settings.reach = anchored::Probe::kMostReach;
  view.Draw(settings.optics, source, anchored::Pose());
  anchored::Describer().Describe(anchored::Lens::Fit(settings.optics, {view.grey}, 0), view,
                                 pooled.channels());
  pooled.Pool(settings.optics);
  grove.dictionary = MakeDictionary(
      anchored::Candidates::Draw(settings, 0, 0), [&](int) -> const auto& { return pooled; },
      random);
  for (int label = 0; label < 100; ++label) {
    samples.Add(grove.dictionary, pooled, settings.optics.side, {}, label, random);
  }
  for (int tree = 0; tree < anchored::kMostTrees; ++tree) {
    // The first is a bare leaf.
    grove.trees.push_back(
        GrowTree(samples, {tree == 0 ? 1 : settings.leaves, true, true}, Seeded(tree)));
  }
  grove.weights.resize(grove.CountLeaves() * class_count + anchored::Grove::kWeightSlack);
  for (int8_t& weight : grove.weights) weight = static_cast<int8_t>(random.Between(-127, 127));
  grove.weight_unit = 1e-5F;
}

detection::Detector::Parts MadeUpDetector(int class_count) {
  AnchoredScene scene(class_count);
  scene.grove.trees.resize(2);
  const auto weights = [&](int per_leaf, double most) {
    std::vector<float> exact(scene.grove.CountLeaves() * per_leaf);
    for (float& weight : exact) weight = static_cast<float>(scene.random.Uniform(-most, most));
    return detection::Weights::Round(exact);
  };
  const auto grove = [&](const detection::Weights& rounded) {
    return anchored::Grove{scene.grove.dictionary, scene.grove.trees, rounded.steps, rounded.unit};
  };
  return {.class_count = class_count,
          .lens = anchored::Lens::Fit(scene.settings.optics, {scene.view.grey}, 0),
          .finder = {grove(weights(detection::kStampArea, 0.01)),
                     weights(2 * detection::kSizeVotesPerLeaf, 0.005)},
          .checkers = {{grove(weights(class_count, 0.03)),
                        weights(std::tuple_size_v<detection::Correction>, 0.003)}}};
}

}  // namespace bocage::test
