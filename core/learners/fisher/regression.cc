#include "core/learners/fisher/regression.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/base/portable_math.h"
#include "core/learning/calibration.h"
#include "core/learning/ridge.h"

namespace bocage::fisher {
namespace {

constexpr float kPenalty = 0.02F;
constexpr float kUnit = 1 / (kVectorLength * kVectorLength);

using Grams = std::array<Plane, kFamilyCount>;
using Shares = std::array<float, kFamilyCount>;

// The upper triangle of the cosines between the rows, in one family's part.
Plane GramOf(const Rows& rows, int family) {
  constexpr int kStrip = PackedMatrix::kPanel;
  Plane gram(rows.count(), rows.count());
  std::vector<int32_t> products(rows.count() * kStrip);
  const int16_t* vectors = rows.Vector(0) + FirstOf(family);
  for (int first = 0; first < rows.count(); first += kStrip) {
    const int count = std::min(kStrip, rows.count() - first);
    const int16_t* strip = vectors + static_cast<size_t>(first) * kVectorSize;
    const PackedMatrix right(VectorSize(kFamilies[family]), count, [strip](int value, int row) {
      return strip[row * kVectorSize + value];
    });
    Multiply(vectors, first + count, kVectorSize, right, products.data());
    for (int row = 0; row < first + count; ++row) {
      for (int i = 0; i < count; ++i)
        gram.Row(row)[first + i] = kUnit * static_cast<float>(products[row * kStrip + i]);
    }
  }
  return gram;
}

struct Trial {
  int lean = 0;  // Towards shape if positive, and towards texture and colour if negative.
  Shares shares{};
  RidgeFit fit;
  double error = 0;
};

Trial Try(int lean, const Grams& grams, const Rows& rows) {
  constexpr double kStep = 0.5;
  Trial trial{.lean = lean};
  float total = 0;
  for (int i = 0; i < kFamilyCount; ++i)
    total += trial.shares[i] = static_cast<float>(portable::Exp(kStep * lean * kFamilies[i].shape));
  for (float& share : trial.shares) share /= total;
  Plane gram(rows.count(), rows.count());
  for (int row = 0; row < rows.count(); ++row) {
    float* sums = gram.Row(row);
    for (int i = 0; i < kFamilyCount; ++i) {
      const float share = trial.shares[i];
      const float* part = grams[i].Row(row);
      for (int column = row; column < rows.count(); ++column) sums[column] += share * part[column];
    }
    sums[row] += kPenalty;
  }
  trial.fit = RidgeFit::Of(std::move(gram), rows.labels, rows.groups, rows.class_count);
  std::vector<OutOfFoldScore> held_out;
  for (int row = 0; row < rows.count(); row += rows.views) {
    const float* scores = trial.fit.held_out.Row(row);
    held_out.push_back({rows.labels[row], {scores, scores + rows.class_count}});
  }
  trial.error = SoftError(held_out);
  return trial;
}

StatusOr<Trial> FindBest(const Rows& rows, const std::function<Status()>& check_cancelled) {
  constexpr int kMaxLean = 3;
  // A smaller gain is likely to be chance.
  constexpr double kMinGain = 0.003;
  Grams grams;
  for (int i = 0; i < kFamilyCount; ++i) {
    RETURN_IF_ERROR(check_cancelled());
    grams[i] = GramOf(rows, i);
  }
  Trial best = Try(0, grams, rows);
  for (const int step : {1, -1}) {
    while (std::abs(best.lean) < kMaxLean && best.error > kMinGain) {
      RETURN_IF_ERROR(check_cancelled());
      Trial next = Try(best.lean + step, grams, rows);
      if (next.error > best.error - kMinGain) break;
      best = std::move(next);
    }
    if (best.lean != 0) break;
  }
  return best;
}

// Sums the rows by their coefficients, which are rounded as finely as no sum can overflow.
Weights WeightsOf(const Trial& trial, const Rows& rows) {
  constexpr float kMaxTotal = 500'000;
  const int stride = rows.count() + rows.count() % 2;
  std::vector<int16_t> coefficients(static_cast<size_t>(rows.class_count) * stride);
  std::vector<float> units(rows.class_count, 1e-12F);
  for (int label = 0; label < rows.class_count; ++label) {
    const auto exact = [&](int row) { return trial.fit.coefficients.Row(row)[label]; };
    float total = 0;
    for (int row = 0; row < rows.count(); ++row) {
      total += std::abs(exact(row));
      units[label] = std::max({units[label], std::abs(exact(row)) / 32'000, total / kMaxTotal});
    }
    for (int row = 0; row < rows.count(); ++row)
      coefficients[label * stride + row] =
          static_cast<int16_t>(std::lrint(exact(row) / units[label]));
  }

  constexpr int kStrip = 512;
  Weights weights(rows.class_count);
  std::vector<int32_t> sums(rows.class_count * kStrip);
  for (int family = 0; family < kFamilyCount; ++family) {
    const size_t size = VectorSize(kFamilies[family]);
    std::vector<float> exact(rows.class_count * size);
    for (size_t first = 0; first < size; first += kStrip) {
      const int16_t* strip = rows.Vector(0) + FirstOf(family) + first;
      const PackedMatrix right(rows.count(), kStrip, [strip](size_t row, int value) {
        return strip[row * kVectorSize + value];
      });
      Multiply(coefficients.data(), rows.class_count, stride, right, sums.data());
      for (int label = 0; label < rows.class_count; ++label) {
        const float unit = units[label] * trial.shares[family] * kUnit;
        for (int i = 0; i < kStrip; ++i)
          exact[label * size + first + i] = unit * static_cast<float>(sums[label * kStrip + i]);
      }
    }
    for (int label = 0; label < rows.class_count; ++label)
      weights.Set(label, family, std::span(exact).subspan(label * size, size));
  }
  return weights;
}

}  // namespace

StatusOr<Regression> Regress(const Rows& rows, const std::function<Status()>& check_cancelled) {
  ASSIGN_OR_RETURN(Trial best, FindBest(rows, check_cancelled));
  return Regression{WeightsOf(best, rows), std::move(best.fit.held_out)};
}

}  // namespace bocage::fisher
