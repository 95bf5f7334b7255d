#include "engine/training/groups.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "core/learning/scenes.h"
#include "engine/indexing/stored_features.h"

namespace bocage::engine {
namespace {

// Finding shots takes a third of a millisecond an image, during which the collection is not
// written.
constexpr int kMaxCompared = 20'000;
// Smaller pictures have no keypoints to speak of.
constexpr int kMinComparedSide = 64;

// Disjoint sets of examples, each known by its first.
class Partition {
 public:
  explicit Partition(int size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  int Find(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void Join(int a, int b) {
    const auto [first, second] = std::minmax({Find(a), Find(b)});
    parents_[second] = first;
  }

 private:
  std::vector<int> parents_;
};

// Returns whether each example has a named group.
StatusOr<std::vector<bool>> JoinNamed(const store::ImageStore& images, const store::RunInput& input,
                                      Partition& groups) {
  std::map<std::pair<std::string_view, std::string_view>, int> examples;
  for (int i = 0; i < input.examples_size(); ++i)
    examples[{input.labels(input.examples(i).label()), input.examples(i).picture()}] = i;
  std::vector<bool> is_named(input.examples_size());
  std::map<std::string, int> members;
  RETURN_IF_ERROR(images.ForEach([&](std::string_view, const store::ImageRecord& record) {
    const auto name = record.metadata().find(std::string(kGroupKey));
    if (name == record.metadata().end() || name->second.empty()) return OkStatus();
    const auto example = examples.find({record.label(), record.picture_digest()});
    if (example == examples.end()) return OkStatus();
    is_named[example->second] = true;
    groups.Join(members.emplace(name->second, example->second).first->second, example->second);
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

// `examples` are in order of class.
Status JoinShots(Collection& collection, const store::RunInput& input,
                 const std::vector<int>& examples, Partition& groups, const Cancelled& cancelled) {
  std::vector<similar::Vector> vectors(examples.size());
  std::vector<ScenePoints> points(examples.size());
  const auto read = [&](int i) {
    const store::ImageStore images = collection.images();
    const std::string& id = input.image_ids(examples[i]);
    vectors[i] = ReadFeature<similar::Descriptor>(images, kSimilarFeature, id).vector;
    points[i] = ScenePoints(ReadFeature<keypoints::Keypoints>(images, kKeypointsFeature, id));
  };
  RETURN_IF_ERROR(collection.ForEach(examples.size(), read, cancelled));

  std::vector<std::vector<int>> shots(examples.size());
  const auto label = [&](int example) { return input.examples(example).label(); };
  const auto compare = [&](int i) {
    const auto peers = std::ranges::equal_range(examples, label(examples[i]), {}, label);
    const auto first = static_cast<int>(peers.begin() - examples.begin());
    for (const int shot : FindShots(std::span(vectors).subspan(first, peers.size()),
                                    std::span(points).subspan(first, peers.size()), i - first)) {
      shots[i].push_back(peers[shot]);
    }
  };
  RETURN_IF_ERROR(collection.ForEach(examples.size(), compare, cancelled));
  for (size_t i = 0; i < examples.size(); ++i) {
    for (const int shot : shots[i]) groups.Join(examples[i], shot);
  }
  return OkStatus();
}

}  // namespace

Status AssignGroups(Collection& collection, store::RunInput& input, const Cancelled& cancelled) {
  const int count = input.examples_size();
  Partition groups(count);
  ASSIGN_OR_RETURN(const std::vector<bool> is_named, JoinNamed(collection.images(), input, groups));
  std::vector<int> unnamed;
  for (int i = 0; i < count; ++i) {
    if (!is_named[i]) unnamed.push_back(i);
  }
  if (unnamed.size() <= kMaxCompared && input.set().median_side() >= kMinComparedSide)
    RETURN_IF_ERROR(JoinShots(collection, input, unnamed, groups, cancelled));
  for (int i = 0; i < count; ++i) {
    const int first = groups.Find(i);
    if (first == i) continue;
    input.mutable_examples(first)->set_group(first + 1);
    input.mutable_examples(i)->set_group(first + 1);
  }
  return OkStatus();
}

}  // namespace bocage::engine
