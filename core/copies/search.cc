#include "core/copies/search.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "core/copies/confirmation.h"
#include "core/copies/consensus.h"

namespace bocage::copies {
namespace {

// A search gives up after this many refusals, and one more for each copy that it has found.
constexpr size_t kPatience = 8;
// Support only roughly foretells the score, so a few more than k are confirmed.
constexpr size_t kSpareCopies = 2;
// How many landmarks, beyond k, one probe may bring. This bounds the work on a common template.
constexpr size_t kCrowd = 1000;

// Hands out candidates by falling support. The squares that backed a refused one count for less
// from then on, so a thousand pictures with the query's caption cannot bury its copy.
class Shortlist {
 public:
  explicit Shortlist(std::vector<Candidate> candidates) : candidates_(std::move(candidates)) {
    worth_.fill(1);
    for (size_t i = 0; i < candidates_.size(); ++i) queue_.push(EntryOf(i));
  }

  // Null when none is left.
  const Candidate* Next() {
    // Worth only falls, so an entry that is first and up to date is the best.
    while (!queue_.empty()) {
      const Entry entry = queue_.top();
      queue_.pop();
      const Entry current = EntryOf(entry.candidate);
      if (current.worth == entry.worth) return &candidates_[entry.candidate];
      queue_.push(current);
    }
    return nullptr;
  }

  void Discount(const Candidate& refused) {
    for (const uint8_t square : refused.support) worth_[square] /= 2;
  }

 private:
  struct Entry {
    double worth;
    size_t candidate;

    bool operator<(const Entry& other) const {
      return std::tie(worth, other.candidate) < std::tie(other.worth, candidate);
    }
  };

  Entry EntryOf(size_t candidate) const {
    double worth = 0;
    for (const uint8_t square : candidates_[candidate].support) worth += worth_[square];
    return {worth, candidate};
  }

  std::vector<Candidate> candidates_;
  std::array<double, size_t{kSupportSide} * kSupportSide> worth_;
  std::priority_queue<Entry> queue_;
};

std::vector<Candidate> FindCandidates(const Index& index, const Picture& grey, size_t wanted,
                                      RowFilter filter) {
  const std::vector<Point> points = FindPoints(grey, Density::kQuery);
  const std::vector<MatchGroup> groups = index.Lookup(MakeProbes(points), filter, kCrowd + wanted);
  std::vector<Candidate> candidates;
  for (const MatchGroup& group : groups) {
    std::optional<Candidate> candidate = FindConsensus(points, SizeOf(grey), group);
    if (candidate &&
        IsPlausible(SizeOf(grey), candidate->onto, Position(group.width, group.height))) {
      candidates.push_back(*std::move(candidate));
    }
  }
  return candidates;
}

Transform TransformOf(const Similarity& onto, int query_width) {
  // Swapping top and bottom is swapping left and right, and half a turn.
  const Position factor = onto.flips ? -onto.factor : onto.factor;
  const Position shift = onto(onto.flips ? query_width : 0);
  return {onto.flips, static_cast<float>(std::arg(factor) * 180 / std::numbers::pi),
          static_cast<float>(onto.scale()), static_cast<float>(shift.real()),
          static_cast<float>(shift.imag())};
}

Copy CopyOf(Row row, const Picture& query, const Confirmation& confirmed, const Picture& stored) {
  return {row, confirmed.score, TransformOf(confirmed.onto, query.width),
          Overlap::Of(SizeOf(query), confirmed.onto, SizeOf(stored)).bounds,
          Overlap::Of(SizeOf(stored), confirmed.onto.Inverse(), SizeOf(query)).bounds};
}

}  // namespace

StatusOr<std::vector<Copy>> FindCopies(const Index& index, const Picture& query, int k,
                                       RowFilter filter, const PictureSource& fetch) {
  std::vector<Copy> copies;
  if (k <= 0) return copies;
  const auto wanted = static_cast<size_t>(k);
  const Picture grey = ToGrey(query);
  Shortlist shortlist(FindCandidates(index, grey, wanted, filter));
  std::unordered_set<Row> found;
  size_t refusals = 0;
  while (copies.size() < wanted + kSpareCopies && refusals < kPatience + copies.size()) {
    const Candidate* candidate = shortlist.Next();
    if (candidate == nullptr) break;
    // A symmetrical picture is a candidate more than once.
    if (found.contains(candidate->row)) continue;
    ASSIGN_OR_RETURN(const Picture stored, fetch(candidate->row));
    if (const auto confirmed = Confirm(grey, candidate->onto, ToGrey(stored))) {
      copies.push_back(CopyOf(candidate->row, grey, *confirmed, stored));
      found.insert(candidate->row);
    } else {
      shortlist.Discount(*candidate);
      ++refusals;
    }
  }
  std::ranges::sort(copies, {}, [](const Copy& copy) { return std::pair(-copy.score, copy.row); });
  if (copies.size() > wanted) copies.resize(wanted);
  return copies;
}

}  // namespace bocage::copies
