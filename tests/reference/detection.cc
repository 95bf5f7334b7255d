#include "tests/reference/detection.h"

namespace bocage::reference {
namespace {

using detection::kStampArea;
using detection::kStampSide;

// Calls visit(leaf, place in its stamp, corner's x, corner's y).
template <typename Visit>
void ForEachVote(const detection::Level& level, Visit visit) {
  constexpr int kBorder = detection::Tally<float>::kBorder;
  for (int cell = 0; cell < level.columns * level.rows; ++cell) {
    const int column = cell % level.columns;
    const int row = cell / level.columns;
    for (const int leaf : level.LeavesAt(column, row)) {
      for (int place = 0; place < kStampArea; ++place) {
        visit(leaf, place, column - kBorder + place % kStampSide,
              row - kBorder + place / kStampSide);
      }
    }
  }
}

}  // namespace

anchored::Grid<uint16_t> NumberLeaves(std::span<const anchored::Query> dictionary,
                                      const anchored::Tree& tree,
                                      const anchored::PooledView& view) {
  anchored::Grid<uint16_t> leaves{};
  for (int anchor = 0; anchor < anchored::kCells; ++anchor) {
    int slot = tree.empty() ? 0 : anchored::kFirstSplitSlot;
    while (slot >= anchored::kFirstSplitSlot) {
      const anchored::Split split = tree[slot - anchored::kFirstSplitSlot];
      const anchored::Query& query = dictionary[split.query];
      slot = view.Measure(query, anchor) > query.threshold ? split.yes : split.no;
    }
    leaves[anchor] = slot;
  }
  return leaves;
}

detection::Tally<int32_t> CountVotes(const detection::Level& level, const int8_t* stamps) {
  detection::Tally<int32_t> tally(level);
  ForEachVote(level, [&](int leaf, int place, int x, int y) {
    tally.at(x, y) += stamps[leaf * kStampArea + place];
  });
  return tally;
}

void ChangeVotes(const detection::Level& level, const detection::Tally<float>& changes,
                 std::span<const float> rates, float* stamps) {
  ForEachVote(level, [&](int leaf, int place, int x, int y) {
    stamps[leaf * kStampArea + place] += rates[leaf] * changes.at(x, y);
  });
}

}  // namespace bocage::reference
