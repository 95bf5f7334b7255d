// An inverted index from codes to the landmarks that have them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/copies/bucket.h"
#include "core/copies/landmarks.h"
#include "core/copies/probes.h"
#include "core/index/rows.h"

namespace bocage::copies {

struct Match {
  Pose pose;
  Place place;

  auto operator<=>(const Match&) const = default;
};

// The matches with one stored picture under one symmetry.
struct MatchGroup {
  Row row;
  int width;  // Of the stored picture.
  int height;
  std::vector<Match> matches;  // Sorted.
};

// Lookups may run on many threads at once, but not during a Put or an Erase.
class Index {
 public:
  // The caller must not put more rows than this at one time.
  static constexpr size_t kMostRows = 29'000'000;

  // Adds or replaces a row.
  void Put(Row row, const Landmarks& landmarks);

  // Does nothing if the row is absent.
  void Erase(Row row);

  // The groups that touch several places, in order of row and symmetry. A probe that matches more
  // than `most_per_probe` allowed landmarks, as one on a common logo may, keeps the lowest rows.
  std::vector<MatchGroup> Lookup(std::vector<Probe> probes, RowFilter filter,
                                 size_t most_per_probe) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // Postings name a slot, not a row. Erasing a row only vacates its slot, which is free for another
  // once a sweep has removed its postings.
  struct Slot {
    Row row;  // kNone if vacated.
    uint16_t width;
    uint16_t height;
  };

  struct Hit;
  using HitsBySymmetry = std::array<std::vector<Hit>, kSymmetries>;

  bool IsWanted(uint32_t slot, RowFilter filter) const {
    return slots_[slot].row != kNone && filter.Allows(slots_[slot].row);
  }

  HitsBySymmetry FindHits(std::span<const Probe> probes, RowFilter filter,
                          size_t most_per_probe) const;
  void DropStrays(std::vector<Hit>& hits) const;
  void Sweep();

  std::vector<Bucket> buckets_;  // By key; empty until the first landmark comes.
  std::vector<Slot> slots_;
  std::vector<uint32_t> slot_of_row_;
  std::vector<uint32_t> vacated_slots_;
  std::vector<uint32_t> free_slots_;
};

}  // namespace bocage::copies
