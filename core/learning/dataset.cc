#include "core/learning/dataset.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace bocage {
namespace {

auto ScalarsOf(auto& data) {
  auto& [preset, trees, seed, ignore_mirroring, ignore_rotation] = data.options;
  auto& [images, classes, median_side, colour, background_colour, first_trees, network_detector] =
      data.summary;
  return std::tie(preset, trees, seed, ignore_mirroring, ignore_rotation, images, classes,
                  median_side, colour, background_colour, first_trees, network_detector);
}

}  // namespace

void SceneExample::Write(ByteWriter& writer) const {
  writer.Put(picture, example_digest, width, height, side, static_cast<uint32_t>(objects.size()));
  for (const auto& [label, box, is_crowd] : objects) {
    writer.Put(label, box.x, box.y, box.width, box.height, uint8_t{is_crowd});
  }
}

SceneExample SceneExample::Read(ByteReader& reader) {
  SceneExample scene = {reader.Get<Example>(), reader.Get<std::array<char, 32>>(),
                        reader.Get<int32_t>(), reader.Get<int32_t>(), reader.Get<int32_t>()};
  scene.objects.resize(reader.GetCount(sizeof(Box)));
  for (Object& object : scene.objects) {
    object = {reader.Get<int32_t>(),
              {reader.Get<float>(), reader.Get<float>(), reader.Get<float>(), reader.Get<float>()},
              reader.Get<uint8_t>() != 0};
  }
  return scene;
}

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
  std::apply([&](auto... scalar) { writer.Put(scalar..., examples, backgrounds, scenes); },
             ScalarsOf(*this));
}

Dataset Dataset::Read(ByteReader& reader) {
  Dataset data;
  std::apply([&]<typename... T>(T&... scalar) { ((scalar = reader.Get<T>()), ...); },
             ScalarsOf(data));
  data.examples = reader.GetVector<Example>();
  data.backgrounds = reader.GetVector<Example>();
  data.scenes = reader.GetList<SceneExample>();
  return data;
}

}  // namespace bocage
