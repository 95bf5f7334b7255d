// Finds the stored pictures that share points with a query.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/features/feature.h"
#include "core/features/keypoints/keypoints.h"
#include "core/features/keypoints/postings.h"
#include "core/features/keypoints/voting.h"

namespace bocage::keypoints {

struct Candidate {
  Row row;
  Hypothesis hypothesis;
};

// Lookups may run on many threads at once, but not during a change.
class Index final : public TypedIndex<Keypoints> {
 public:
  // The caller must not put more rows than this at one time.
  static constexpr size_t kMaxRows = 29'000'000;
  // Of each view, the strongest. The others serve only to verify.
  static constexpr std::array<size_t, 2> kIndexedPoints = {232, 16};

  void Put(Row row, const Keypoints& keypoints) override;
  void Erase(Row row) override;
  bool IsSettled() const override { return postings_.IsSettled(); }
  void SettleSome() override { postings_.SettleSome(); }
  // Its reranking gives at most k verified matches, best first; see search.cc.
  StatusOr<Candidates> Find(const IndexQuery& query) const override;

  struct Request {
    size_t wanted;
    bool copies_only;
    RowFilter filter;
  };

  // Some more candidates than are wanted, best first. A row may come for each view and mirror.
  std::vector<Candidate> Lookup(const QueryPoints& query, const Request& request) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  // Postings refer to a slot, not a row. Erasing a row only marks its slot as vacated; the slot is
  // reused once compaction has removed its postings.
  struct Slot {
    Row row;  // kNone if vacated.
    uint16_t width;
    uint16_t height;
  };

  struct Hit;

  void AddHits(const QueryPoint& point, uint16_t number, bool mirrored, const Request& request,
               std::vector<Hit>& hits) const;
  std::vector<Candidate> RankGroups(const QueryPoints& query, std::span<const Hit> hits,
                                    const Request& request) const;
  // Keeps the `count` nearest that are allowed, and some that are as near as the last.
  void KeepNearest(size_t count, View view, RowFilter filter,
                   std::vector<Neighbour>& neighbours) const;

  Postings postings_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> slot_of_row_;
  std::vector<uint32_t> vacated_slots_;
  std::vector<uint32_t> free_slots_;
};

}  // namespace bocage::keypoints
