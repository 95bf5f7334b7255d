#include "engine/search/duplicates.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/images.h"
#include "engine/limits.h"
#include "engine/search/search.h"

namespace bocage::engine {
namespace {

// Union-find over the ids that have been linked to another.
class DisjointSets {
 public:
  void Join(const std::string& a, const std::string& b) {
    const std::string root = Root(a);
    parents_[Root(b)] = root;
  }

  std::map<std::string, std::vector<std::string>> Groups() {
    std::map<std::string, std::vector<std::string>> groups;
    for (const auto& [id, parent] : parents_) groups[Root(id)].push_back(id);
    return groups;
  }

 private:
  std::string Root(std::string id) {
    parents_.try_emplace(id, id);
    while (parents_[id] != id) id = parents_[id] = parents_[parents_[id]];
    return id;
  }

  std::map<std::string, std::string> parents_;
};

struct CopyLinker {
  static constexpr int kCopiesPerImage = 16;
  // A copy that scores this much has the same copies as its original.
  static constexpr float kInterchangeable = 0.97F;

  Status Link(std::span<const Image> images, int k = kCopiesPerImage) {
    std::vector<Query> queries;
    for (const Image& image : images) {
      if (!covered.contains(image.id)) queries.push_back({.image_id = image.id});
    }
    ASSIGN_OR_RETURN(const auto answers,
                     Search(collection, queries,
                            {.feature = kKeypointsFeature, .k = k, .filter = filter}, cancelled));
    for (size_t i = 0; i < queries.size(); ++i) {
      if (absl::IsNotFound(answers.items[i].status())) continue;  // Deleted meanwhile.
      RETURN_IF_ERROR(answers.items[i].status());
      const Image asked{queries[i].image_id.value_or("")};
      for (const Match& match : answers.items[i]->matches) {
        sets.Join(asked.id, match.image.id);
        if (k == kMaxMatches && match.score >= kInterchangeable) covered.insert(match.image.id);
      }
      // Among many near twins, each would see only some of the others. So one asks for all.
      if (k < kMaxMatches && std::ssize(answers.items[i]->matches) == k)
        RETURN_IF_ERROR(Link({&asked, 1}, kMaxMatches));
    }
    return OkStatus();
  }

  Collection& collection;
  const Filter& filter;
  const Cancelled& cancelled;
  DisjointSets sets;
  std::set<std::string> covered;  // These need not be searched with.
};

StatusOr<std::vector<Duplicate>> DescribeGroup(const store::ImageStore& images,
                                               const std::vector<std::string>& ids) {
  std::vector<std::pair<std::string, ImageRecord>> members;
  for (const std::string& id : ids) {
    ASSIGN_OR_RETURN(std::optional<ImageRecord> record, images.Find(id));
    if (record) members.emplace_back(id, *std::move(record));
  }
  std::ranges::stable_sort(members, std::greater(), [](const auto& member) {
    return int64_t{member.second.width()} * member.second.height();
  });
  std::vector<Duplicate> group;
  for (auto member = members.begin(); member != members.end(); ++member) {
    const auto twin = std::find_if(members.begin(), member, [&](const auto& earlier) {
      return AreIdentical(earlier.second, member->second);
    });
    group.push_back({Image::Of(member->first, member->second), twin == member ? "" : twin->first});
  }
  return group;
}

}  // namespace

StatusOr<std::vector<std::vector<Duplicate>>> FindDuplicates(
    Collection& collection, const Filter& filter, Relation /*widest*/,
    const std::function<void(int checked, int total)>& progress, const Cancelled& cancelled) {
  constexpr size_t kImagesPerStep = 128;
  ASSIGN_OR_RETURN(const std::vector<Image> images,
                   ListImages(collection.images(), {filter}, SIZE_MAX, cancelled));
  CopyLinker linker{collection, filter, cancelled};
  progress(0, static_cast<int>(images.size()));
  for (size_t checked = 0; checked < images.size();) {
    const size_t count = std::min(kImagesPerStep, images.size() - checked);
    RETURN_IF_ERROR(linker.Link(std::span(images).subspan(checked, count)));
    checked += count;
    progress(static_cast<int>(checked), static_cast<int>(images.size()));
  }
  std::vector<std::vector<Duplicate>> groups;
  for (const auto& [root, members] : linker.sets.Groups()) {
    ASSIGN_OR_RETURN(std::vector<Duplicate> group, DescribeGroup(collection.images(), members));
    if (group.size() > 1) groups.push_back(std::move(group));
  }
  std::ranges::sort(groups, {}, [](const std::vector<Duplicate>& group) {
    return std::pair(-std::ssize(group), std::string_view(group.front().image.id));
  });
  return groups;
}

}  // namespace bocage::engine
