#include "core/learners/paper/forest.h"

#include <algorithm>
#include <memory>

#include "core/learners/codes/pixel_coder.h"
#include "core/learning/calibration.h"

namespace bocage::paper {
namespace {

// The paper has no way to say "none of these"; we take a scattered vote to mean it.
constexpr float kRejectThreshold = 0.2F;
constexpr float kVoteSpread = 0.1F;
constexpr int kInstancesShown = 4;

Evidence::Instance Describe(Arrangement& arrangement, Pixel first, int edge_length) {
  Evidence::Instance instance;
  for (const Pixel pixel : arrangement.InstanceFrom(first, edge_length)) {
    instance.push_back({.x = (static_cast<float>(pixel.x) + 0.5F) / kSide,
                        .y = (static_cast<float>(pixel.y) + 0.5F) / kSide,
                        .parent = arrangement.parent(static_cast<int>(instance.size()))});
  }
  return instance;
}

}  // namespace

Forest Forest::Read(ByteReader& reader, int class_count) {
  const CodeTree code_tree = CodeTree::Read(reader);
  return {class_count, code_tree, Trees::Read(reader, class_count)};
}

const CodeSets& Forest::Recode(const Picture& picture) const {
  thread_local const auto sets = std::make_unique<CodeSets>();
  SplitByCode(CodePixels(code_tree_, ToGrey(picture)), *sets);
  return *sets;
}

Prediction Forest::Classify(const Picture& picture) const {
  const CodeSets& sets = Recode(picture);
  thread_local Arrangement arrangement;
  thread_local ViewerCache viewers;
  viewers.Reset(sets);
  std::vector<float> votes(class_count_);
  for (const Tree& tree : trees_.trees) {
    arrangement.Reset(sets, &viewers);
    const std::span<const Tree::ClassCount> leaf = tree.Walk(arrangement);
    float pictures = 0;
    for (const Tree::ClassCount count : leaf) pictures += static_cast<float>(count.pictures);
    for (const Tree::ClassCount count : leaf) {
      votes[count.label] += static_cast<float>(count.pictures) / pictures;
    }
  }
  for (float& vote : votes) vote /= static_cast<float>(tree_count());
  const float familiarity =
      IsBlank(picture) ? 0 : Familiarity(std::ranges::max(votes), kRejectThreshold, kVoteSpread);
  return {.confidences = std::move(votes), .familiarity = familiarity};
}

Embedding Forest::Embed(const Picture& picture) const {
  const CodeSets& sets = Recode(picture);
  Arrangement arrangement;
  Sketch leaves;
  std::vector<float> votes(class_count_);
  for (size_t i = 0; i < trees_.trees.size(); ++i) {
    const Tree& tree = trees_.trees[i];
    arrangement.Reset(sets);
    const Tree::ClassCount& count = tree.Walk(arrangement).front();
    leaves.Add(i << 32 | static_cast<uint64_t>(&count - tree.counts.data()), 1);
    ++votes[count.label];
  }
  return Embedding::Of(leaves, votes);
}

Evidence Forest::Explain(const Picture& picture, int label) const {
  // Shows the graph of the leaf that most training pictures of this label reached too.
  const CodeSets& sets = Recode(picture);
  Arrangement arrangement;
  const Tree* best = nullptr;
  int max_pictures = 0;
  for (const Tree& tree : trees_.trees) {
    arrangement.Reset(sets);
    for (const Tree::ClassCount count : tree.Walk(arrangement)) {
      if (count.label == label && count.pictures > max_pictures && arrangement.size() > 0) {
        max_pictures = count.pictures;
        best = &tree;
      }
    }
  }
  Evidence evidence;
  if (best == nullptr) return evidence;
  arrangement.Reset(sets);
  best->Walk(arrangement);
  const std::vector<Pixel> starts = arrangement.Domain(0).Pixels();
  // Other starts and other lengths of edge keep the instances from lying on top of each other.
  for (int i = 0; i < kInstancesShown; ++i) {
    const Pixel first = starts[(2 * i + 1) * starts.size() / (2 * kInstancesShown)];
    evidence.instances.push_back(Describe(arrangement, first, 10 + 20 * i));
  }
  return evidence;
}

}  // namespace bocage::paper
