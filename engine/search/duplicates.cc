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

// Links each image to a few others, and then forms groups from the links.
class Grouper {
 public:
  Grouper(Collection& collection, const Filter& filter, Relation widest, const Cancelled& cancelled)
      : collection_(collection),
        options_{.feature = kKeypointsFeature, .filter = filter, .duplicates = widest},
        cancelled_(cancelled) {}

  // Searches with each image. Both of a pair search, since a poor copy finds its original among
  // look-alikes more surely than the reverse.
  Status Link(std::span<const Image> images, int k) {
    std::vector<Query> queries;
    queries.reserve(images.size());
    for (const Image& image : images) queries.push_back({.image_id = image.id});
    options_.k = k;
    ASSIGN_OR_RETURN(const auto answers, Search(collection_, queries, options_, cancelled_));
    for (size_t i = 0; i < images.size(); ++i) {
      if (absl::IsNotFound(answers.items[i].status())) continue;  // Deleted meanwhile.
      RETURN_IF_ERROR(answers.items[i].status());
      for (const Match& match : answers.items[i]->matches) AddLink(images[i], match);
      if (std::ssize(answers.items[i]->matches) == k) nodes_[images[i].id].may_have_more = true;
    }
    return OkStatus();
  }

  StatusOr<std::vector<std::vector<Duplicate>>> FormGroups() {
    std::vector<Node*> order;
    order.reserve(nodes_.size());
    for (auto& [id, node] : nodes_) order.push_back(&node);
    std::ranges::stable_sort(order, std::greater(),
                             [](const Node* node) { return MeritOf(node->image); });
    std::vector<std::vector<Duplicate>> groups;
    for (Node* start : order) {
      while (!start->is_taken) {
        ASSIGN_OR_RETURN(Node* const first, ClimbToBest(start));
        ASSIGN_OR_RETURN(std::vector<Duplicate> group, TakeGroup(*first));
        if (group.size() > 1) groups.push_back(std::move(group));
      }
    }
    return groups;
  }

 private:
  struct Node;
  struct Edge {
    Node* other;
    Match::Duplication duplication;  // With this edge's own node as the query.
  };
  struct Node {
    Image image;
    std::map<std::string, Edge> edges;  // By the other's id.
    bool may_have_more = false;
    bool is_taken = false;
  };

  static std::pair<int64_t, int64_t> MeritOf(const Image& image) {
    return {int64_t{image.width} * image.height, image.file_size};
  }

  void AddLink(const Image& image, const Match& match) {
    if (!match.duplication) return;
    Node& a = nodes_.try_emplace(image.id, image).first->second;
    Node& b = nodes_.try_emplace(match.image.id, match.image).first->second;
    Match::Duplication duplication = *match.duplication;
    if (duplication.relation == Relation::kIdentical)
      duplication.query_is_better = a.image.id < b.image.id;
    a.edges.try_emplace(b.image.id, &b, duplication);
    duplication.query_is_better = !duplication.query_is_better;
    b.edges.try_emplace(a.image.id, &a, duplication);
  }

  // Among many copies, each has seen only a few of the others. So the first asks for all.
  Status CompleteLinks(Node& node) {
    if (!std::exchange(node.may_have_more, false)) return OkStatus();
    options_.skips = [&](const Image& image) {
      const auto other = nodes_.find(image.id);
      return node.edges.contains(image.id) || (other != nodes_.end() && other->second.is_taken);
    };
    return Link({&node.image, 1}, kMaxMatches);
  }

  // Follows links to ever better images that are in no group yet.
  StatusOr<Node*> ClimbToBest(Node* node) {
    std::set<const Node*> visited;
    for (;;) {
      visited.insert(node);
      const auto is_better = [&](const auto& entry) {
        const auto& [other, duplication] = entry.second;
        return !duplication.query_is_better && !other->is_taken && !visited.contains(other);
      };
      if (std::ranges::none_of(node->edges, is_better)) RETURN_IF_ERROR(CompleteLinks(*node));
      const auto better = std::ranges::find_if(node->edges, is_better);
      if (better == node->edges.end()) return node;
      node = better->second.other;
    }
  }

  StatusOr<std::vector<Duplicate>> TakeGroup(Node& first) {
    first.is_taken = true;
    std::vector<Duplicate> group = {{first.image}};
    for (const auto& [id, edge] : first.edges) {
      if (!edge.duplication.query_is_better || std::exchange(edge.other->is_taken, true)) continue;
      group.push_back({edge.other->image, "", edge.duplication.relation, edge.duplication.changes});
    }
    std::stable_sort(group.begin() + 1, group.end(), [](const Duplicate& a, const Duplicate& b) {
      return std::pair(a.relation, MeritOf(b.image)) < std::pair(b.relation, MeritOf(a.image));
    });
    RETURN_IF_ERROR(MarkIdentical(group));
    return group;
  }

  // Also drops the images that were deleted or replaced meanwhile, and all if the first was.
  Status MarkIdentical(std::vector<Duplicate>& group) const {
    std::vector<Duplicate> kept;
    std::vector<ImageRecord> records;
    for (Duplicate& member : group) {
      ASSIGN_OR_RETURN(auto record, collection_.images().Find(member.image.id));
      if (!record || Image::Of("", *record).file_digest != member.image.file_digest) {
        if (kept.empty()) break;
        continue;
      }
      const auto twin = std::ranges::find_if(
          records, [&](const ImageRecord& earlier) { return AreIdentical(earlier, *record); });
      if (twin != records.end()) member.identical_to = kept[twin - records.begin()].image.id;
      kept.push_back(std::move(member));
      records.push_back(*std::move(record));
    }
    group = std::move(kept);
    return OkStatus();
  }

  Collection& collection_;
  SearchOptions options_;
  const Cancelled& cancelled_;
  std::map<std::string, Node> nodes_;  // Only the images that have a link.
};

}  // namespace

StatusOr<std::vector<std::vector<Duplicate>>> FindDuplicates(
    Collection& collection, const Filter& filter, Relation widest,
    const std::function<void(int checked, int total)>& progress, const Cancelled& cancelled) {
  constexpr size_t kImagesPerStep = 128;
  constexpr int kLinksPerImage = 4;
  ASSIGN_OR_RETURN(const std::vector<Image> images,
                   ListImages(collection.images(), {filter}, SIZE_MAX, cancelled));
  Grouper grouper(collection, filter, widest, cancelled);
  progress(0, static_cast<int>(images.size()));
  for (size_t checked = 0; checked < images.size();) {
    const size_t count = std::min(kImagesPerStep, images.size() - checked);
    RETURN_IF_ERROR(grouper.Link(std::span(images).subspan(checked, count), kLinksPerImage));
    checked += count;
    progress(static_cast<int>(checked), static_cast<int>(images.size()));
  }
  ASSIGN_OR_RETURN(std::vector<std::vector<Duplicate>> groups, grouper.FormGroups());
  std::ranges::sort(groups, {}, [](const std::vector<Duplicate>& group) {
    return std::pair(-std::ssize(group), std::string_view(group.front().image.id));
  });
  return groups;
}

}  // namespace bocage::engine
