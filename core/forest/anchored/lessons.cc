#include "core/forest/anchored/lessons.h"

#include <algorithm>

#include "core/forest/anchored/settings.h"
#include "core/forest/pools.h"

namespace bocage::anchored {

std::vector<int> DealFolds(std::span<const int> labels, int class_count, uint64_t seed) {
  std::vector<int> folds(labels.size(), kNeverHeldOut);
  int dealt = 0;
  for (const auto& members : ShuffledClasses(labels, class_count, {seed, Purpose::kFolds})) {
    if (members.size() == 1) continue;
    for (const int example : members) folds[example] = dealt++ % kFolds;
  }
  return folds;
}

std::vector<int> DealViews(std::span<const int> labels, int class_count, int views, uint64_t seed,
                           int round) {
  Random random(seed, Purpose::kDeck, {static_cast<uint64_t>(round)});
  const auto classes = ShuffledClasses(labels, class_count, {random.Next(), Purpose::kDeck});
  std::vector<int> deck(views);
  for (int view = 0; view < views; ++view) {
    const std::vector<int>& members = classes[view % class_count];
    deck[view] = members[view / class_count % members.size()];
  }
  random.Shuffle(std::span(deck));
  for (size_t first = 0; first < deck.size(); first += kChunk) {
    std::ranges::sort(
        std::span(deck).subspan(first, std::min<size_t>(kChunk, deck.size() - first)));
  }
  return deck;
}

}  // namespace bocage::anchored
