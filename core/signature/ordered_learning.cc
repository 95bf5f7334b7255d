#include "core/signature/ordered_learning.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/random.h"
#include "core/signature/comparer.h"
#include "core/signature/ordered.h"

namespace bocage {
namespace {

constexpr SignatureOptions kOptions = {SignatureDistance::kOrdered};
constexpr int kLearningRounds = 30;
constexpr int kContestsInRound = 120;
constexpr size_t kFellows = 3;
constexpr size_t kRivals = 9;
// A neighbour's pull falls as this power of its distance.
constexpr int kSharpness = 20;
// Twins would otherwise pull without bound.
constexpr float kLeastDistance = 0.01F;
// Below this, a neighbour's effect is not worth the time to trace it.
constexpr float kLeastBlame = 0.05F;

// Fellows, who share the query's label, and then rivals.
template <typename T>
using PerNeighbour = std::array<T, kFellows + kRivals>;

struct Contest {
  // The class `own` must have two signatures.
  static Contest Draw(std::span<const SignatureClass> classes, size_t own, Random& random) {
    const auto other_than = [&](size_t taken, size_t count) {
      return (taken + 1 + random.Below(count - 1)) % count;
    };
    const SignatureClass& fellows = classes[own];
    const size_t query = random.Below(fellows.size());
    Contest contest{.query = fellows[query]};
    for (size_t i = 0; i < kFellows; ++i) {
      contest.neighbours[i] = fellows[other_than(query, fellows.size())];
    }
    for (size_t i = kFellows; i < kFellows + kRivals; ++i) {
      const SignatureClass& rivals = classes[other_than(own, classes.size())];
      contest.neighbours[i] = rivals[random.Below(rivals.size())];
    }
    return contest;
  }

  const Signature* query;
  PerNeighbour<const Signature*> neighbours;
};

// A positive number that moves against its slope by AdaGrad's steps, on a scale of ratios.
struct Factor {
  struct Pace {
    float rate;
    float damping;  // Slopes whose squares are well under this move little.
  };

  void Step(float slope, Pace pace) {
    squares += slope * slope;
    const float step = pace.rate * slope / std::sqrt(squares + pace.damping);
    value *= (2 - step) / (2 + step);
  }

  float value = 1;
  float squares = 0;
};

// A cost is the product of a factor for each letter, which learns quickly from all of the letter's
// pairs, and of one for the pair.
class TableLearner {
 public:
  TableLearner(std::span<const SignatureClass> classes, Alphabet alphabet)
      : table_(alphabet),
        size_(table_.letters()),
        shares_(MeanLetterShares(classes, kOptions, table_)),
        letters_(size_),
        pairs_(size_ * size_),
        slopes_(size_ * size_) {
    Tabulate();
  }

  const CostTable& table() const { return table_; }

  void AddSlopes(std::span<const Symbol> a, std::span<const Symbol> b, float factor) {
    AddOrderedSlopes(a, b, table_, factor, slopes_);
  }

  // Moves the costs against the slopes added since the last step.
  void Step() {
    std::vector<float> letter_slopes(size_);
    for (int a = 0; a < size_; ++a) {
      for (int b = 0; b < a; ++b) {
        const float slope = (slopes_[a * size_ + b] + slopes_[b * size_ + a]) * Cost(a, b);
        pairs_[a * size_ + b].Step(slope, kPairPace);
        letter_slopes[a] += slope;
        letter_slopes[b] += slope;
      }
    }
    for (int a = 0; a < size_; ++a) letters_[a].Step(letter_slopes[a], kLetterPace);
    std::ranges::fill(slopes_, 0);
    Rescale();
    Tabulate();
  }

 private:
  static constexpr Factor::Pace kLetterPace = {.rate = 0.1F, .damping = 0.01F};
  static constexpr Factor::Pace kPairPace = {.rate = 0.3F, .damping = 0.001F};
  // These leave the product of two letters' factors within a byte.
  static constexpr float kUsualCost = 24;
  static constexpr float kMostLetterFactor = 3.2F;

  // For b < a.
  float Cost(int a, int b) const {
    return kUsualCost * letters_[a].value * letters_[b].value * pairs_[a * size_ + b].value;
  }

  // The distance does not mind the scale of its costs, so it is kept where bytes hold them best.
  void Rescale() {
    double sum = 0;
    for (int a = 0; a < size_; ++a) sum += shares_[a] * letters_[a].value;
    if (sum == 0) return;
    const auto mean =
        static_cast<float>(sum / std::accumulate(shares_.begin(), shares_.end(), 0.0));
    for (Factor& letter : letters_) letter.value = std::min(letter.value / mean, kMostLetterFactor);
  }

  void Tabulate() {
    for (int a = 0; a < size_; ++a) {
      for (int b = 0; b < a; ++b) table_.SetSubstitution(a, b, Cost(a, b));
    }
  }

  CostTable table_;
  int size_;
  std::vector<double> shares_;
  std::vector<Factor> letters_;
  std::vector<Factor> pairs_;
  std::vector<float> slopes_;
};

// How much each neighbour is to blame for the chance of a wrong answer: positive for a fellow, who
// should come nearer, and negative for a rival.
PerNeighbour<float> Blame(const PerNeighbour<float>& distances) {
  PerNeighbour<double> pulls;
  for (size_t i = 0; i < pulls.size(); ++i) {
    pulls[i] = 1;
    for (int power = 0; power < kSharpness; ++power) pulls[i] /= distances[i];
  }
  const double of_fellows = std::accumulate(pulls.begin(), pulls.begin() + kFellows, 0.0);
  const double of_all = std::accumulate(pulls.begin(), pulls.end(), 0.0);
  PerNeighbour<float> blames;
  for (size_t i = 0; i < pulls.size(); ++i) {
    blames[i] = static_cast<float>((i < kFellows ? pulls[i] / of_fellows : 0) - pulls[i] / of_all);
  }
  return blames;
}

void Hold(const Contest& contest, const Costs& costs, ByAlphabet<TableLearner>& learners) {
  const SignatureComparer comparer(*contest.query, kOptions, costs);
  PerNeighbour<float> distances;
  std::ranges::transform(contest.neighbours, distances.begin(), [&](const Signature* neighbour) {
    return kLeastDistance + 1 - comparer.Likeness(*neighbour);
  });
  const PerNeighbour<float> blames = Blame(distances);
  for (size_t i = 0; i < blames.size(); ++i) {
    if (std::abs(blames[i]) < kLeastBlame) continue;
    for (const SignatureComparer::Part& part : SignatureComparer::PartsOf(kOptions)) {
      learners[part.alphabet].AddSlopes(kOptions.Head(*contest.query, part.level),
                                        kOptions.Head(*contest.neighbours[i], part.level),
                                        part.weight * blames[i] / distances[i]);
    }
  }
}

}  // namespace

ByAlphabet<CostTable> LearnOrderedCosts(std::span<const SignatureClass> classes) {
  std::vector<size_t> with_fellows;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (classes[i].size() > 1) with_fellows.push_back(i);
  }
  ByAlphabet<TableLearner> learners{{classes, Alphabet::kMasks}, {classes, Alphabet::kColours}};
  Random random(0, Purpose::kExampleOrder);
  Costs costs = Costs::Hamming();
  for (int round = 0; round < kLearningRounds; ++round) {
    costs.ordered = {learners.masks.table(), learners.colours.table()};
    for (int i = 0; i < kContestsInRound; ++i) {
      const size_t own = with_fellows[random.Below(with_fellows.size())];
      Hold(Contest::Draw(classes, own, random), costs, learners);
    }
    learners.masks.Step();
    learners.colours.Step();
  }
  return {learners.masks.table(), learners.colours.table()};
}

}  // namespace bocage
