#include "core/detection/vote_refit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/portable_math.h"

namespace bocage::detection {
namespace {

// The logarithm of how much larger an object is than those that its level suits best.
double Misfit(const Level& level, const Frame& object) {
  return portable::Log(object.longer_side() / (level.cell * kFewestCells * std::sqrt(kLevelStep)));
}

// A bell around each centre, which is lower for an object that belongs to another level.
Tally<float> WantedVotes(const Level& level, std::span<const Frame> objects) {
  constexpr double kSpreadInCells = 0.8;
  constexpr double kSpreadInSize = 0.25;
  constexpr int kReach = 3;
  Tally<float> wanted(level);
  for (const Frame& object : objects) {
    const double off_size = Misfit(level, object) / kSpreadInSize;
    const double centre_x = object.x / level.cell;
    const double centre_y = object.y / level.cell;
    for (int i = 0; i < 4 * kReach * kReach; ++i) {
      const int x =
          std::clamp(static_cast<int>(centre_x) + 1 - kReach + i % (2 * kReach), 0, level.columns);
      const int y =
          std::clamp(static_cast<int>(centre_y) + 1 - kReach + i / (2 * kReach), 0, level.rows);
      const double off_x = (x - centre_x) / kSpreadInCells;
      const double off_y = (y - centre_y) / kSpreadInCells;
      const double bell = portable::Exp(-(off_x * off_x + off_y * off_y + off_size * off_size) / 2);
      wanted.at(x, y) = std::max(wanted.at(x, y), static_cast<float>(bell));
    }
  }
  return wanted;
}

}  // namespace

VoteRefit::VoteRefit(const anchored::Grove& grove, int steps, Random random)
    : steps_planned_(steps),
      random_(random),
      stamps_(grove.CountLeaves() * kStampArea),
      sizes_(grove.CountLeaves() * kSizeVotesPerLeaf * 2),
      rates_(grove.CountLeaves()),
      repeats_(grove.CountLeaves() * kSizeVotesPerLeaf) {}

void VoteRefit::Learn(const Level& level, std::span<const Frame> objects) {
  constexpr float kFirstRate = 0.8F;
  constexpr double kMostMisfit = 0.4;
  const float left = 1 - static_cast<float>(steps_taken_++) / static_cast<float>(steps_planned_);
  LearnCentres(level, objects, kFirstRate * left);
  for (const Frame& object : objects) {
    if (std::abs(Misfit(level, object)) < kMostMisfit) LearnSize(level, object, left);
  }
}

void VoteRefit::LearnCentres(const Level& level, std::span<const Frame> objects, float rate) {
  // Away from centres, too few votes are no error.
  constexpr float kLeastThatMustBeMet = 0.1F;
  constexpr float kUsualRepeats = 4;
  const Tally<float> wanted = WantedVotes(level, objects);
  const Tally<float> counted = CountVotes(level, stamps_.data());
  Tally<float> misses(level);
  for (int y = 0; y <= level.rows; ++y) {
    for (int x = 0; x <= level.columns; ++x) {
      const float most = wanted.at(x, y) < kLeastThatMustBeMet ? 0 : 1;
      misses.at(x, y) = std::clamp(wanted.at(x, y) - counted.at(x, y), -1.0F, most);
    }
  }
  // A plain wall sends all its anchors to a few leaves, which would overshoot at the full rate.
  std::ranges::fill(rates_, 0);
  for (const int leaf : level.leaves) ++rates_[leaf];
  rate /= static_cast<float>(kStampArea * level.trees);
  for (float& repeats : rates_) {
    repeats = repeats <= kUsualRepeats ? rate : rate * std::sqrt(kUsualRepeats / repeats);
  }
  ChangeVotes(level, misses, rates_, stamps_.data());
}

void VoteRefit::LearnSize(const Level& level, const Frame& object, float rate) {
  // A peak may be a cell away from the true centre.
  const auto near = [&](float place) {
    return static_cast<int>(std::lround(place / level.cell + random_.Uniform(-1, 1)));
  };
  const int x = near(object.x);
  const int y = near(object.y);
  const auto logarithm = [&](float length) {
    return static_cast<float>(portable::Log(length / (level.cell * kFewestCells)));
  };
  std::array misses = {logarithm(object.width), logarithm(object.height)};
  int squared_length = 1;
  ForEachSizeVote(level, x, y, [&](int vote) {
    misses[0] -= sizes_[2 * vote];
    misses[1] -= sizes_[2 * vote + 1];
    squared_length += 2 * repeats_[vote]++ + 1;
  });
  rate /= static_cast<float>(squared_length);
  ForEachSizeVote(level, x, y, [&](int vote) {
    sizes_[2 * vote] += rate * misses[0];
    sizes_[2 * vote + 1] += rate * misses[1];
    repeats_[vote] = 0;
  });
}

void VoteRefit::Finish(Finder& finder) const {
  Weights stamps = Weights::Round(stamps_);
  finder.grove.weights = std::move(stamps.steps);
  finder.grove.weight_unit = stamps.unit;
  finder.sizes = Weights::Round(sizes_);
}

}  // namespace bocage::detection
