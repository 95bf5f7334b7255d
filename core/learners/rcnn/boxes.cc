#include "core/learners/rcnn/boxes.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "core/base/portable_math.h"

namespace bocage::rcnn {
namespace {

// Deltas are scaled to about the spread of a network's other outputs.
constexpr float kShiftScale = 8;
constexpr float kLogScale = 4;

}  // namespace

BoxDelta EncodeDelta(const Box& anchor, const Box& box) {
  return {kShiftScale * (box.x - anchor.x) / anchor.width,
          kShiftScale * (box.y - anchor.y) / anchor.height,
          kLogScale * static_cast<float>(portable::Log(box.width / anchor.width)),
          kLogScale * static_cast<float>(portable::Log(box.height / anchor.height))};
}

Box ApplyDelta(const Box& anchor, const float* delta) {
  const auto shift = [&](int i) { return Bounded(delta[i] / kShiftScale, 1); };
  const auto factor = [&](int i) {
    return static_cast<float>(portable::Exp(Bounded(delta[i] / kLogScale, 2.5F)));
  };
  return {anchor.x + anchor.width * shift(0), anchor.y + anchor.height * shift(1),
          anchor.width * factor(2), anchor.height * factor(3)};
}

void AddDeltaGradient(const float* predicted, const BoxDelta& target, float weight,
                      float* gradient) {
  constexpr float kQuadraticWithin = 0.3F;
  for (size_t i = 0; i < target.size(); ++i) {
    gradient[i] += weight * Bounded((predicted[i] - target[i]) / kQuadraticWithin, 1);
  }
}

Box ClipTo(const Box& box, int width, int height) {
  const auto clip = [](float place, int end) {
    return std::clamp(place, 0.0F, static_cast<float>(end));
  };
  return Box::Between(clip(box.left(), width), clip(box.top(), height), clip(box.right(), width),
                      clip(box.bottom(), height));
}

float Sigmoid(float logit) {
  return static_cast<float>(1 / (1 + portable::Exp(-Bounded(logit, 30))));
}

float Logit(float probability) {
  const double bounded = std::clamp<double>(probability, 1e-7, 1 - 1e-7);
  return static_cast<float>(portable::Log(bounded / (1 - bounded)));
}

Detection Maximum::Voted() const {
  constexpr float kMinIoU = 0.4F;
  Detection voted = kept;
  float total = kept.confidence;
  for (const auto& [label, confidence, box] : suppressed) {
    if (label != kept.label || confidence <= 0 || IoU(box, kept.box) < kMinIoU) continue;
    total += confidence;
    for (const auto side : {&Box::x, &Box::y, &Box::width, &Box::height})
      voted.box.*side += (box.*side - voted.box.*side) * confidence / total;
  }
  return voted;
}

std::vector<Maximum> SuppressNonMaxima(std::vector<Detection> detections, float cell,
                                       const Suppresses& suppresses) {
  std::ranges::stable_sort(detections, std::greater(), &Detection::confidence);
  std::vector<Maximum> maxima;
  absl::flat_hash_map<std::pair<int, int>, std::vector<size_t>> kept_in_cell;
  const auto cell_of = [&](float place) { return static_cast<int>(place / cell); };
  std::vector<std::pair<int, int>> cells;
  for (const Detection& detection : detections) {
    const Box& box = detection.box;
    cells.clear();
    for (int y = cell_of(box.top()); y <= cell_of(box.bottom()); ++y) {
      for (int x = cell_of(box.left()); x <= cell_of(box.right()); ++x) cells.emplace_back(x, y);
    }
    size_t strongest = maxima.size();
    for (const auto& place : cells) {
      for (const size_t i : kept_in_cell[place]) {
        if (i < strongest && suppresses(maxima[i].kept, detection)) strongest = i;
      }
    }
    if (strongest < maxima.size()) {
      maxima[strongest].suppressed.push_back(detection);
      continue;
    }
    for (const auto& place : cells) kept_in_cell[place].push_back(maxima.size());
    maxima.push_back({detection});
  }
  return maxima;
}

}  // namespace bocage::rcnn
