#include "core/forest/anchored/refit.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/forest/anchored/refit.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/base/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace bocage::anchored::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace ln = lanes::HWY_NAMESPACE;
constexpr int kLineWidth = 16;
using Floats = hn::CappedTag<float, kLineWidth>;
using Vector = hn::Vec<Floats>;

// Works on kVectors vectors of classes, from `first` on. Each lane is one class, and sums its hits
// in the same order on every target.
template <int kLines, int kVectors>
HWY_INLINE void LearnClasses(std::span<const Hit> hits, const float* roots, int first, int label,
                             StepSize step, float* all_weights) {
  constexpr int kSums = 4;
  const Floats d;
  const auto weights_of = [&](Hit hit, int k) HWY_ATTR {
    return all_weights + hit.leaf() * kLines * kLineWidth + first + k * ln::Step(d);
  };
  Vector sums[kSums][kVectors];
  for (auto& partial : sums) {
    for (Vector& sum : partial) sum = hn::Zero(d);
  }
  const auto add = [&](Hit hit, Vector* partial) HWY_ATTR {
    const Vector root = hn::Set(d, roots[hit.anchors()]);
    for (int k = 0; k < kVectors; ++k) {
      partial[k] = hn::Add(partial[k], hn::Mul(root, hn::Load(d, weights_of(hit, k))));
    }
  };
  size_t next = 0;
  for (; next + kSums <= hits.size(); next += kSums) {
    for (int j = 0; j < kSums; ++j) add(hits[next + j], sums[j]);
  }
  for (; next < hits.size(); ++next) add(hits[next], sums[0]);

  Vector steps[kVectors];
  for (int k = 0; k < kVectors; ++k) {
    const Vector score = hn::Add(hn::Add(sums[0][k], sums[1][k]), hn::Add(sums[2][k], sums[3][k]));
    const auto wanted =
        hn::Eq(hn::Iota(d, first + k * ln::Step(d)), hn::Set(d, static_cast<float>(label)));
    const Vector miss = hn::Sub(hn::IfThenElseZero(wanted, hn::Set(d, 1)), score);
    const auto overshoots = hn::Xor(wanted, hn::Gt(miss, hn::Zero(d)));
    steps[k] = hn::Mul(miss, hn::IfThenElse(overshoots, hn::Set(d, step.past_target),
                                            hn::Set(d, step.short_of_target)));
  }
  for (const Hit hit : hits) {
    const Vector root = hn::Set(d, roots[hit.anchors()]);
    for (int k = 0; k < kVectors; ++k) {
      float* weights = weights_of(hit, k);
      hn::Store(hn::Add(hn::Load(d, weights), hn::Mul(root, steps[k])), d, weights);
    }
  }
}

template <int kLines>
void LearnLines(std::span<const Hit> hits, const float* roots, int label, StepSize step,
                float* weights) {
  constexpr int kVectors = std::min<int>(2, kLines * kLineWidth / hn::MaxLanes(Floats()));
  for (int first = 0; first < kLines * kLineWidth; first += kVectors * ln::Step(Floats())) {
    LearnClasses<kLines, kVectors>(hits, roots, first, label, step, weights);
  }
}

void LearnKernel(std::span<const Hit> hits, const float* roots, int label, StepSize step, int lines,
                 float* weights) {
  (lines == 1 ? LearnLines<1> : LearnLines<2>)(hits, roots, label, step, weights);
}

}  // namespace
}  // namespace bocage::anchored::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bocage::anchored {
namespace {

// A rate of 1 would fit each view exactly as it comes.
constexpr float kFirstRate = 1.3F;
// With many classes, a band learns from its own views and a sample of this many bands' worth.
constexpr int kBandsOfOutsiders = 4;

}  // namespace

HWY_EXPORT(LearnKernel);

void Learn(std::span<const Hit> hits, int label, StepSize step, int lines, WeightLine* weights) {
  static const std::array<float, kCells + 1> kRoots = [] {
    std::array<float, kCells + 1> roots{};
    for (int n = 0; n <= kCells; ++n) roots[n] = std::sqrt(static_cast<float>(n));
    return roots;
  }();
  HWY_DYNAMIC_DISPATCH(LearnKernel)(hits, kRoots.data(), label, step, lines, weights->data());
}

Refit::Refit(const Grove& grove, int class_count, int views, const Settings& settings,
             Random random)
    : class_count_(class_count),
      settings_(settings),
      // The squares of a view's roots always add up to the anchors of all the trees.
      first_rate_(kFirstRate / static_cast<float>(grove.trees.size() * kCells)),
      steps_planned_(views * settings.epochs),
      random_(random) {
  for (int first = 0; first < class_count; first += kClassesPerBand) {
    const int lines = class_count - first > kClassesPerBand / 2 ? 2 : 1;
    bands_.push_back({lines, std::vector<WeightLine>(grove.CountLeaves() * lines)});
  }
  hits_.reserve(std::min(views, kChunk) * grove.trees.size() * kCells);
}

void Refit::Add(std::span<const Hit> hits, int label) {
  lessons_.push_back({hits_.size(), hits.size(), label});
  hits_.insert(hits_.end(), hits.begin(), hits.end());
  if (lessons_.size() == kChunk) LearnChunk();
}

void Refit::LearnChunk() {
  for (int epoch = 0; epoch < settings_.epochs; ++epoch) {
    random_.Shuffle(std::span(lessons_));
    for (int band = 0; band < std::ssize(bands_); ++band) {
      int step = steps_taken_;
      for (const Lesson& lesson : lessons_) {
        const float left = 1 - static_cast<float>(step++) / static_cast<float>(steps_planned_);
        const int label = lesson.label - band * kClassesPerBand;
        const bool is_outsider = label < 0 || label >= kClassesPerBand;
        if (is_outsider && random_.Below(bands_.size()) >= kBandsOfOutsiders) continue;
        const float rate = first_rate_ * left;
        Learn(std::span(hits_).subspan(lesson.first_hit, lesson.hits), label,
              {rate, settings_.forgives_overshoot ? 0 : rate}, bands_[band].lines,
              bands_[band].weights.data());
      }
    }
    steps_taken_ += static_cast<int>(lessons_.size());
  }
  lessons_.clear();
  hits_.clear();
}

void Refit::Finish(Grove& grove) {
  LearnChunk();
  float largest = 1e-20F;
  for (const Band& band : bands_) {
    for (const WeightLine& line : band.weights) {
      for (const float weight : line) largest = std::max(largest, std::abs(weight));
    }
  }
  grove.weight_unit = largest / 127;
  const int leaves = grove.CountLeaves();
  grove.weights.assign(static_cast<size_t>(leaves) * class_count_ + Grove::kWeightSlack, 0);
  int8_t* rounded = grove.weights.data();
  for (int leaf = 0; leaf < leaves; ++leaf) {
    for (int label = 0; label < class_count_; ++label) {
      const Band& band = bands_[label / kClassesPerBand];
      const int place = label % kClassesPerBand;
      const float weight = band.weights[leaf * band.lines + place / 16][place % 16];
      *rounded++ = static_cast<int8_t>(std::lrint(weight / grove.weight_unit));
    }
  }
}

}  // namespace bocage::anchored
#endif
