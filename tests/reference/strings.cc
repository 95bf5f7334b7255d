#include "tests/reference/strings.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace bocage::reference {

int LevenshteinCost(std::span<const Symbol> a, std::span<const Symbol> b, const CostTable& costs) {
  std::vector<int> above(b.size() + 1);
  std::vector<int> row(b.size() + 1);
  for (size_t j = 0; j < b.size(); ++j) row[j + 1] = row[j] + costs.Gap(costs.LetterOf(b[j]));
  for (const Symbol symbol : a) {
    const int from = costs.LetterOf(symbol);
    above.swap(row);
    row[0] = above[0] + costs.Gap(from);
    for (size_t j = 0; j < b.size(); ++j) {
      const int to = costs.LetterOf(b[j]);
      row[j + 1] = std::min({above[j] + costs.Substitution(from, to),
                             above[j + 1] + costs.Gap(from), row[j] + costs.Gap(to)});
    }
  }
  return row.back();
}

double OrderedDistance(std::span<const Symbol> a, std::span<const Symbol> b,
                       const CostTable& costs) {
  std::vector<double> first(costs.letters());
  std::vector<double> second(costs.letters());
  double total = 0;
  const size_t length = std::min(a.size(), b.size());
  for (size_t i = 1; i <= length; ++i) {
    const int from = costs.LetterOf(a[i - 1]);
    const int to = costs.LetterOf(b[i - 1]);
    const double increment = static_cast<double>(length + 1 - i) * costs.Substitution(from, to);
    first[from] += increment;
    second[to] += increment;
    total += increment;
  }
  double difference = 0;
  for (int i = 0; i < costs.letters(); ++i) difference += std::abs(first[i] - second[i]);
  return difference / total;
}

}  // namespace bocage::reference
