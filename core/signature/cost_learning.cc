#include "core/signature/cost_learning.h"

#include <map>

#include "core/signature/levenshtein_learning.h"
#include "core/signature/ordered_learning.h"

namespace bocage {

Costs LearnCosts(std::span<const Signature> signatures, std::span<const int> labels) {
  std::map<int, size_t> places;
  std::vector<SignatureClass> classes;
  for (size_t i = 0; i < signatures.size(); ++i) {
    const auto [place, is_new] = places.try_emplace(labels[i], classes.size());
    if (is_new) classes.emplace_back();
    classes[place->second].push_back(&signatures[i]);
  }
  if (classes.size() < 2 || classes.size() == signatures.size()) return Costs::Hamming();
  return {LearnOrderedCosts(classes), LearnLevenshteinCosts(classes)};
}

}  // namespace bocage
