#pragma once

#include <span>

#include "core/detection/tally.h"

namespace bocage::reference {

// Takes each anchor down the tree on its own.
anchored::Grid<uint16_t> NumberLeaves(std::span<const anchored::Query> dictionary,
                                      const anchored::Tree& tree, const anchored::PooledView& view);

detection::Tally<int32_t> CountVotes(const detection::Level& level, const int8_t* stamps);
void ChangeVotes(const detection::Level& level, const detection::Tally<float>& changes,
                 std::span<const float> rates, float* stamps);

}  // namespace bocage::reference
