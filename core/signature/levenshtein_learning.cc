#include "core/signature/levenshtein_learning.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bocage {
namespace {

constexpr SignatureOptions kLevenshteinOptions = {SignatureDistance::kLevenshtein};
// Added to every share, as a part of an even one, so that a few sightings prove little.
constexpr double kSmoothing = 0.1;
// Stands in for the leaning of a letter that no class favours.
constexpr double kLeastLeaning = 0.01;
// Leaves room in a byte for rare letters.
constexpr double kMeanGap = 12;

double Dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

CostTable LearnTable(std::span<const SignatureClass> classes, Alphabet alphabet) {
  CostTable table(alphabet);
  const int letters = table.letters();
  const double smoothing = kSmoothing / letters;
  std::vector<double> shares = MeanLetterShares(classes, kLevenshteinOptions, table);
  for (double& share : shares) share += smoothing;

  // For each letter, how much more than usual each class uses it.
  std::vector<std::vector<double>> leanings(letters);
  for (const SignatureClass& signatures : classes) {
    const std::vector<double> own = LetterShares(signatures, kLevenshteinOptions, table);
    for (int a = 0; a < letters; ++a) {
      leanings[a].push_back(std::sqrt((own[a] + smoothing) / shares[a]) - 1);
    }
  }

  std::vector<double> lengths(letters);
  std::vector<double> gaps(letters);
  for (int a = 0; a < letters; ++a) {
    lengths[a] = std::max(std::sqrt(Dot(leanings[a], leanings[a])), kLeastLeaning);
    gaps[a] = lengths[a] / std::sqrt(shares[a]);
  }
  const double scale = kMeanGap / Dot(shares, gaps);
  for (int a = 0; a < letters; ++a) {
    table.SetGap(a, scale * gaps[a]);
    for (int b = 0; b < a; ++b) {
      const double cosine = std::max(0.0, Dot(leanings[a], leanings[b]) / lengths[a] / lengths[b]);
      const double saving = 2 * std::sqrt(table.Gap(a) * table.Gap(b)) * cosine * cosine;
      table.SetSubstitution(a, b, table.Gap(a) + table.Gap(b) - saving);
    }
  }
  return table;
}

}  // namespace

ByAlphabet<CostTable> LearnLevenshteinCosts(std::span<const SignatureClass> classes) {
  return {LearnTable(classes, Alphabet::kMasks), LearnTable(classes, Alphabet::kColours)};
}

}  // namespace bocage
