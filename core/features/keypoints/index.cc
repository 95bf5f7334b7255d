#include "core/features/keypoints/index.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/features/keypoints/probes.h"

namespace bocage::keypoints {
namespace {

static_assert(Index::kMaxRows / 7 * 8 < uint64_t{1} << Posting::kSlotBits);

// How hard one point is looked up. Keys lengthen as a collection grows, so that time grows slowly.
struct Effort {
  // The codes of a copy are nearly exact.
  static Effort Of(size_t images, bool for_copies) {
    const auto bits = static_cast<int>(std::bit_width(images));
    const int key_bits = for_copies ? 4 + bits * 5 / 4 : 8 + bits * 2 / 3;
    return {std::clamp(key_bits, Postings::kShardBits, kMaxKeyBits), for_copies ? 3U : 40U,
            (for_copies ? 5.2F : 4.3F) + 0.07F * static_cast<float>(std::max(0, bits - 12))};
  }

  int key_bits;
  size_t keys;
  float min_likeness;
};

// The votes for one view of one picture, mirrored or not, share a number.
uint32_t GroupOf(uint32_t slot, View view, bool mirrored) {
  return (slot * 2 + view) * 2 + uint32_t{mirrored};
}
uint32_t SlotOfGroup(uint32_t group) { return group / 4; }
bool IsMirrored(uint32_t group) { return group % 2 == 1; }

}  // namespace

struct Index::Hit {
  uint32_t group;
  Vote vote;
};

void Index::Put(Row row, const Keypoints& keypoints) {
  Erase(row);
  if (keypoints.points[kPlain].empty()) return;
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot] = {row, keypoints.width, keypoints.height};
  if (row >= slot_of_row_.size()) slot_of_row_.resize(size_t{row} + 1, kNone);
  slot_of_row_[row] = slot;
  for (const View view : {kPlain, kSquare}) {
    const std::span points(keypoints.points[view]);
    for (const Keypoint& point : points.first(std::min(points.size(), kIndexedPoints[view]))) {
      postings_.Add(point.code, {slot, PoseOf(point.frame(), view, keypoints.size())});
    }
  }
}

void Index::Erase(Row row) {
  if (row >= slot_of_row_.size() || slot_of_row_[row] == kNone) return;
  slots_[slot_of_row_[row]].row = kNone;
  vacated_slots_.push_back(slot_of_row_[row]);
  slot_of_row_[row] = kNone;
  // Compaction visits every posting, so it waits until enough rows have been erased.
  constexpr size_t kMinCompacted = 64;
  const size_t taken = slots_.size() - free_slots_.size();
  if (vacated_slots_.size() < std::max(kMinCompacted, taken / 8)) return;
  std::vector<bool> is_vacated(slots_.size());
  for (const uint32_t slot : vacated_slots_) is_vacated[slot] = true;
  postings_.EraseSlots(is_vacated);
  free_slots_.insert(free_slots_.end(), vacated_slots_.begin(), vacated_slots_.end());
  vacated_slots_.clear();
}

void Index::KeepNearest(size_t count, View view, RowFilter filter,
                        std::vector<Neighbour>& neighbours) const {
  // Most are never looked at, so they are only dealt out by distance.
  static thread_local std::vector<Neighbour> sorted;
  std::array<uint32_t, 3 * kCodeBits / 2 + 2> starts{};
  for (const Neighbour& neighbour : neighbours) ++starts[neighbour.distance];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted.resize(neighbours.size());
  for (const Neighbour& neighbour : neighbours) sorted[--starts[neighbour.distance]] = neighbour;

  for (size_t i = 0; i < std::min(sorted.size(), count + 2); ++i)
    __builtin_prefetch(sorted[i].tail);
  neighbours.clear();
  for (const Neighbour& neighbour : sorted) {
    if (neighbours.size() >= count && neighbour.distance > neighbours.back().distance) break;
    const Row row = slots_[neighbour.posting().slot].row;
    if (ViewOf(neighbour.posting().pose) == view && row != kNone && filter.Allows(row)) {
      neighbours.push_back(neighbour);
    }
  }
  if (neighbours.size() <= 2 * count) return;
  std::ranges::sort(neighbours, {}, [&](const Neighbour& n) {
    return std::tuple(n.distance, filter.Rank(slots_[n.posting().slot].row), n.posting().pose);
  });
  neighbours.resize(2 * count);
}

void Index::AddHits(const QueryPoint& point, uint16_t number, bool mirrored, const Request& request,
                    std::vector<Hit>& hits) const {
  static thread_local std::vector<BinaryCode> keys;
  static thread_local std::vector<Neighbour> neighbours;
  const size_t images = slots_.size() - free_slots_.size() - vacated_slots_.size();
  // Only a copy can be mirrored.
  const Effort effort = Effort::Of(images, mirrored || request.copies_only);
  WeightedCode code = point.code;
  ListKeys(point, effort.key_bits, effort.keys, keys);
  if (mirrored) {
    code.code = Mirrored(code.code);
    for (BinaryCode& key : keys) key = Mirrored(key);
  }
  neighbours.clear();
  postings_.Find(code, keys, effort.key_bits,
                 static_cast<int>((code.mean - effort.min_likeness) / code.step), neighbours);
  KeepNearest(request.wanted, point.view, request.filter, neighbours);

  // A point shares its vote among its neighbours, by their odds, so a common one counts little.
  const size_t first = hits.size();
  float sum = 1;
  for (const Neighbour& neighbour : neighbours) {
    const float odds = std::exp(2 * (code.Likeness(neighbour.distance) - effort.min_likeness));
    const Posting posting = neighbour.posting();
    sum += odds;
    hits.push_back({GroupOf(posting.slot, point.view, mirrored), {odds, posting.pose, number}});
  }
  for (Hit& hit : std::span(hits).subspan(first)) {
    const float root = std::sqrt(hit.vote.weight / sum);
    hit.vote.weight = root * std::sqrt(root);
  }
}

std::vector<Candidate> Index::RankGroups(const QueryPoints& query, std::span<const Hit> hits,
                                         const Request& request) const {
  // The more points ask, the more chance votes hide a small thing.
  const size_t spare_groups = std::max<size_t>(50, query.points.size() / 10);
  const size_t min_votes = request.copies_only ? 3 : 2;
  struct Group {
    uint32_t number;
    uint32_t count = 0;
    float sum = 0;
  };
  absl::flat_hash_map<uint32_t, Group> totals(hits.size());
  for (const Hit& hit : hits) {
    Group& group = totals.try_emplace(hit.group, Group{hit.group}).first->second;
    group.sum += hit.vote.weight;
    ++group.count;
  }
  std::vector<Group> groups;
  for (const auto& [number, group] : totals) {
    if (group.count >= min_votes) groups.push_back(group);
  }
  const size_t kept = std::min(groups.size(), request.wanted + spare_groups);
  std::ranges::partial_sort(
      groups, groups.begin() + static_cast<ptrdiff_t>(kept), {}, [&](const Group& g) {
        return std::tuple(-g.sum, request.filter.Rank(slots_[SlotOfGroup(g.number)].row), g.number);
      });
  groups.resize(kept);

  absl::flat_hash_map<uint32_t, std::vector<Vote>> votes(kept);
  for (const Group& group : groups) votes[group.number].reserve(group.count);
  for (const Hit& hit : hits) {
    if (const auto found = votes.find(hit.group); found != votes.end())
      found->second.push_back(hit.vote);
  }
  std::vector<Candidate> candidates;
  for (const Group& group : groups) {
    std::vector<Vote>& own = votes[group.number];
    std::ranges::sort(own, {},
                      [](const Vote& v) { return std::tuple(-v.weight, v.point, v.pose); });
    const Slot& slot = slots_[SlotOfGroup(group.number)];
    Hypothesis hypothesis =
        FindConsensus(query, own, IsMirrored(group.number), Position(slot.width, slot.height));
    if (hypothesis.points.size() >= min_votes)
      candidates.push_back({slot.row, std::move(hypothesis)});
  }
  std::ranges::stable_sort(candidates, std::greater(),
                           [](const Candidate& c) { return c.hypothesis.score; });
  return candidates;
}

std::vector<Candidate> Index::Lookup(const QueryPoints& query, const Request& request) const {
  // The strongest points of a copy are enough to find it.
  constexpr size_t kPointsOfCopy = 320;
  std::vector<Hit> hits;
  for (size_t i = 0; i < query.points.size(); ++i) {
    const QueryPoint& point = query.points[i];
    const bool is_strong = i < kPointsOfCopy || point.view == kSquare;
    if (is_strong || !request.copies_only) AddHits(point, i, /*mirrored=*/false, request, hits);
    if (is_strong) AddHits(point, i, /*mirrored=*/true, request, hits);
  }
  return RankGroups(query, hits, request);
}

}  // namespace bocage::keypoints
