#include "core/copies/index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace bocage::copies {
namespace {

constexpr int kLeastPlaces = 3;

// From the lowest bit, a posting holds a detail, a place and a slot.
constexpr int kSlotShift = kDetailBits + Place::kBits;
static_assert(Index::kMostRows / 7 * 8 < uint64_t{1} << (64 - kSlotShift));

uint64_t PostingOf(const Landmark& landmark, uint32_t slot) {
  return landmark.detail | uint64_t{landmark.place.bits} << kDetailBits |
         uint64_t{slot} << kSlotShift;
}

uint32_t SlotOf(uint64_t posting) { return static_cast<uint32_t>(posting >> kSlotShift); }

Place PlaceOf(uint64_t posting) {
  return {static_cast<uint16_t>((posting >> kDetailBits) % (1U << Place::kBits))};
}

// One of 16 bits, laid out in a tile that repeats four times across the picture and down it.
uint16_t MarkOf(Place place) {
  return static_cast<uint16_t>(
      1U << (static_cast<int>(place.x() * 16) % 4 + static_cast<int>(place.y() * 16) % 4 * 4));
}

}  // namespace

struct Index::Hit {
  uint32_t slot;
  Match match;
};

void Index::Put(Row row, const Landmarks& landmarks) {
  Erase(row);
  if (landmarks.points.empty()) return;
  buckets_.resize(size_t{1} << kKeyBits);
  if (free_slots_.empty()) {
    free_slots_.push_back(static_cast<uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot] = {row, landmarks.width, landmarks.height};
  if (row >= slot_of_row_.size()) slot_of_row_.resize(size_t{row} + 1, kNone);
  slot_of_row_[row] = slot;

  for (const Landmark& point : landmarks.points) buckets_[point.key].PrefetchEnd();
  for (const Landmark& point : landmarks.points) buckets_[point.key].Append(PostingOf(point, slot));
}

void Index::Erase(Row row) {
  if (row >= slot_of_row_.size() || slot_of_row_[row] == kNone) return;
  slots_[slot_of_row_[row]].row = kNone;
  vacated_slots_.push_back(slot_of_row_[row]);
  slot_of_row_[row] = kNone;
  // A sweep visits every bucket and every posting, so it waits until it is worth that.
  constexpr size_t kLeastSwept = 64;
  const size_t taken = slots_.size() - free_slots_.size();
  if (vacated_slots_.size() >= std::max(kLeastSwept, taken / 8)) Sweep();
}

void Index::Sweep() {
  std::vector<bool> is_vacated(slots_.size());
  for (const uint32_t slot : vacated_slots_) is_vacated[slot] = true;
  for (Bucket& bucket : buckets_) {
    bucket.EraseIf([&](uint64_t posting) -> bool { return is_vacated[SlotOf(posting)]; });
  }
  free_slots_.insert(free_slots_.end(), vacated_slots_.begin(), vacated_slots_.end());
  vacated_slots_.clear();
}

Index::HitsBySymmetry Index::FindHits(std::span<const Probe> probes, RowFilter filter,
                                      size_t most_per_probe) const {
  constexpr size_t kAhead = 8;
  HitsBySymmetry hits;
  std::vector<uint32_t> positions;
  for (size_t i = 0; i < probes.size(); ++i) {
    if (i + kAhead < probes.size()) buckets_[probes[i + kAhead].key].PrefetchStart();
    const Bucket& bucket = buckets_[probes[i].key];
    positions.clear();
    bucket.Scan(probes[i], positions);
    if (positions.size() > most_per_probe) {
      std::erase_if(positions, [&](uint32_t p) { return !IsWanted(SlotOf(bucket[p]), filter); });
      const auto end =
          positions.begin() + static_cast<ptrdiff_t>(std::min(positions.size(), most_per_probe));
      std::ranges::nth_element(positions, end, {}, [&](uint32_t p) {
        return std::pair(slots_[SlotOf(bucket[p])].row, PlaceOf(bucket[p]));
      });
      positions.erase(end, positions.end());
    }
    for (const uint32_t position : positions) {
      const uint64_t posting = bucket[position];
      hits[probes[i].pose.symmetry].push_back(
          {SlotOf(posting), {probes[i].pose, PlaceOf(posting)}});
    }
  }
  return hits;
}

// Most hits are chance, and touch only one or two places of their picture. Marking those is much
// quicker than sorting the hits.
void Index::DropStrays(std::vector<Hit>& hits) const {
  std::vector<uint16_t> marks(slots_.size());
  for (const Hit& hit : hits) marks[hit.slot] |= MarkOf(hit.match.place);
  std::erase_if(hits,
                [&](const Hit& hit) { return std::popcount(marks[hit.slot]) < kLeastPlaces; });
}

std::vector<MatchGroup> Index::Lookup(std::vector<Probe> probes, RowFilter filter,
                                      size_t most_per_probe) const {
  if (buckets_.empty()) return {};
  // Once buckets outgrow the cache, it pays to read each only once.
  constexpr size_t kManySlots = 50'000;
  if (slots_.size() >= kManySlots) std::ranges::sort(probes, {}, &Probe::key);

  std::vector<MatchGroup> groups;
  for (std::vector<Hit>& hits : FindHits(probes, filter, most_per_probe)) {
    DropStrays(hits);
    std::erase_if(hits, [&](const Hit& hit) { return !IsWanted(hit.slot, filter); });
    std::ranges::sort(hits, {}, &Hit::slot);
    for (size_t i = 0; i < hits.size(); ++i) {
      const Slot& slot = slots_[hits[i].slot];
      if (i == 0 || hits[i].slot != hits[i - 1].slot)
        groups.push_back({slot.row, slot.width, slot.height});
      groups.back().matches.push_back(hits[i].match);
    }
  }
  for (MatchGroup& group : groups) std::ranges::sort(group.matches);
  std::ranges::sort(groups, {}, [](const MatchGroup& group) {
    return std::pair(group.row, group.matches.front().pose.symmetry);
  });
  return groups;
}

}  // namespace bocage::copies
