#include "engine/training/groups.h"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/base/partition.h"
#include "core/learning/shots.h"
#include "engine/indexing/stored_features.h"

namespace bocage::engine {
namespace {

// Finding shots takes a fifth of a millisecond an image, during which the collection is not
// written.
constexpr int kMaxCompared = 20'000;
// Smaller pictures have no keypoints to speak of.
constexpr int kMinComparedSide = 64;

// What tells a run's examples, or its scenes, apart. Scenes all have the empty label.
struct Key {
  auto operator<=>(const Key&) const = default;

  std::string_view label;
  std::string_view picture;
};

struct Member {
  Key key;
  std::string_view image_id;
};

using KeyOf = std::function<Key(const store::ImageRecord&)>;

// Returns whether each member has a named group.
StatusOr<std::vector<bool>> JoinNamed(const store::ImageStore& images,
                                      std::span<const Member> members, const KeyOf& key_of,
                                      Partition& groups) {
  std::map<Key, int> indices;
  for (int i = 0; i < std::ssize(members); ++i) indices[members[i].key] = i;
  std::vector<bool> is_named(members.size());
  std::map<std::string, int> firsts;
  RETURN_IF_ERROR(images.ForEach([&](std::string_view, const store::ImageRecord& record) {
    const auto name = record.metadata().find(std::string(kGroupKey));
    if (name == record.metadata().end() || name->second.empty()) return OkStatus();
    const auto index = indices.find(key_of(record));
    if (index == indices.end()) return OkStatus();
    is_named[index->second] = true;
    groups.Join(firsts.emplace(name->second, index->second).first->second, index->second);
    return OkStatus();
  }));
  return is_named;
}

// An image whose picture is damaged gets an empty one; training reports the damage.
template <typename Feature>
Feature ReadFeature(const store::ImageStore& images, const char* name, std::string_view id) {
  const StatusOr<std::string> bytes = FeatureOf(images, *FindExtractor(name), id);
  return bytes.ok() ? Decode<Feature>(*bytes, name).value_or(Feature()) : Feature();
}

// Compares the `chosen` members that have one label.
Status JoinShots(Collection& collection, std::span<const Member> members,
                 const std::vector<int>& chosen, Partition& groups, const Cancelled& cancelled) {
  std::vector<similar::Vector> vectors(chosen.size());
  std::vector<ScenePoints> points(chosen.size());
  const auto read = [&](int i) {
    const store::ImageStore images = collection.images();
    const std::string_view id = members[chosen[i]].image_id;
    vectors[i] = ReadFeature<similar::Descriptor>(images, kSimilarFeature, id).vector;
    points[i] = ScenePoints(ReadFeature<keypoints::Keypoints>(images, kKeypointsFeature, id));
  };
  RETURN_IF_ERROR(collection.ForEach(chosen.size(), read, cancelled));

  std::vector<std::vector<int>> shots(chosen.size());
  const auto label = [&](int member) { return members[member].key.label; };
  const auto compare = [&](int i) {
    const auto peers = std::ranges::equal_range(chosen, label(chosen[i]), {}, label);
    const auto first = static_cast<int>(peers.begin() - chosen.begin());
    for (const int shot : FindShots(std::span(vectors).subspan(first, peers.size()),
                                    std::span(points).subspan(first, peers.size()), i - first)) {
      shots[i].push_back(peers[shot]);
    }
  };
  RETURN_IF_ERROR(collection.ForEach(chosen.size(), compare, cancelled));
  for (size_t i = 0; i < chosen.size(); ++i) {
    for (const int shot : shots[i]) groups.Join(chosen[i], shot);
  }
  return OkStatus();
}

// Each member's group: one more than the index of its first, or zero if it is alone. `members` are
// in order of label.
StatusOr<std::vector<int>> FindGroups(Collection& collection, std::span<const Member> members,
                                      const KeyOf& key_of, bool finds_shots,
                                      const Cancelled& cancelled) {
  const auto count = static_cast<int>(members.size());
  std::vector<int> numbers(count);
  if (count == 0) return numbers;
  Partition groups(count);
  ASSIGN_OR_RETURN(const std::vector<bool> is_named,
                   JoinNamed(collection.images(), members, key_of, groups));
  std::vector<int> unnamed;
  for (int i = 0; i < count; ++i) {
    if (!is_named[i]) unnamed.push_back(i);
  }
  if (finds_shots && unnamed.size() <= kMaxCompared)
    RETURN_IF_ERROR(JoinShots(collection, members, unnamed, groups, cancelled));
  for (int i = 0; i < count; ++i) {
    if (const int first = groups.Find(i); first != i) numbers[first] = numbers[i] = first + 1;
  }
  return numbers;
}

Status GroupExamples(Collection& collection, store::RunInput& input, const Cancelled& cancelled) {
  std::vector<Member> members;
  for (int i = 0; const auto& example : input.examples())
    members.push_back({{input.labels(example.label()), example.picture()}, input.image_ids(i++)});
  const auto key_of = [](const store::ImageRecord& record) {
    return Key{record.label(), record.picture_digest()};
  };
  const bool finds_shots = input.set().median_side() >= kMinComparedSide;
  ASSIGN_OR_RETURN(const std::vector<int> groups,
                   FindGroups(collection, members, key_of, finds_shots, cancelled));
  for (int i = 0; i < input.examples_size(); ++i) input.mutable_examples(i)->set_group(groups[i]);
  return OkStatus();
}

Status GroupScenes(Collection& collection, store::RunInput& input, const Cancelled& cancelled) {
  std::vector<Member> members;
  for (const auto& scene : input.scenes())
    members.push_back({{.picture = scene.picture()}, scene.image_id()});
  const auto key_of = [](const store::ImageRecord& record) {
    return Key{.picture = store::SceneDigest(record)};
  };
  ASSIGN_OR_RETURN(const std::vector<int> groups,
                   FindGroups(collection, members, key_of, /*finds_shots=*/true, cancelled));
  for (int i = 0; i < input.scenes_size(); ++i) input.mutable_scenes(i)->set_group(groups[i]);
  return OkStatus();
}

}  // namespace

Status AssignGroups(Collection& collection, store::RunInput& input, const Cancelled& cancelled) {
  RETURN_IF_ERROR(GroupExamples(collection, input, cancelled));
  return GroupScenes(collection, input, cancelled);
}

}  // namespace bocage::engine
