#include "core/learning/dataset.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace bocage {
namespace {

auto ScalarsOf(auto& data) {
  auto& [preset, trees, seed, ignore_mirroring, ignore_rotation] = data.options;
  auto& [images, classes, median_side, colour, background_colour, first_trees] = data.summary;
  return std::tie(preset, trees, seed, ignore_mirroring, ignore_rotation, images, classes,
                  median_side, colour, background_colour, first_trees);
}

}  // namespace

Dataset Dataset::Subset(std::span<const int> indices) const {
  Dataset subset{.options = options, .summary = summary};
  for (const int index : indices) subset.examples.push_back(examples[index]);
  return subset;
}

Dataset Dataset::SubsetForCodes() const {
  // Codes are fitted on patches, of which a few pictures have plenty.
  constexpr int kPictures = 128;
  return Subset(MakePools(std::max(kPictures, summary.classes)).Members(0));
}

Pools Dataset::MakePools(int capacity) const {
  return {Labels(), summary.classes, capacity, options.seed};
}

std::vector<int> Dataset::Labels() const {
  std::vector<int> labels(examples.size());
  std::ranges::transform(examples, labels.begin(), &Example::label);
  return labels;
}

std::vector<int> Dataset::Groups() const {
  std::vector<int> groups(examples.size());
  std::ranges::transform(examples, groups.begin(), &Example::group);
  return HoldOutGroups(Labels(), groups, summary.classes);
}

std::vector<int> Dataset::Stages() const {
  std::vector<int> stages = earlier_trees;
  stages.push_back(options.trees - std::reduce(stages.begin(), stages.end()));
  return stages;
}

void Dataset::Write(ByteWriter& writer) const {
  std::apply([&](auto... scalar) { writer.Put(scalar..., examples, backgrounds); },
             ScalarsOf(*this));
}

Dataset Dataset::Read(ByteReader& reader) {
  Dataset data;
  std::apply([&]<typename... T>(T&... scalar) { ((scalar = reader.Get<T>()), ...); },
             ScalarsOf(data));
  data.examples = reader.GetVector<Example>();
  data.backgrounds = reader.GetVector<Example>();
  return data;
}

}  // namespace bocage
