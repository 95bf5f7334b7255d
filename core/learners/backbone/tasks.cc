#include "core/learners/backbone/tasks.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/learners/backbone/classifier.h"
#include "core/learning/ridge.h"

namespace bocage::backbone {
namespace {

constexpr float kDecay = 1.5F;
constexpr float kPenalty = 0.05F;

RejectThreshold FitRejection(const KernelRidge& ridge, std::span<const PooledVector> vectors,
                             std::span<const int> labels, std::span<const int> groups) {
  constexpr size_t kMaxHeldOut = 600;
  std::vector<float> known;
  std::vector<float> strangers;
  for (size_t i = 0; i < vectors.size(); i += vectors.size() / kMaxHeldOut + 1) {
    if (std::ranges::count(labels, labels[i]) == 1) continue;
    const std::vector<float> cosines = ridge.Cosines(vectors[i]);
    const auto likeness_to_other = [&](std::span<const int> kinds) {
      std::vector<float> others;
      for (size_t j = 0; j < cosines.size(); ++j) {
        if (kinds[j] != kinds[i]) others.push_back(cosines[j]);
      }
      return Likeness(others);
    };
    known.push_back(likeness_to_other(groups));
    strangers.push_back(likeness_to_other(labels));
  }
  return RejectThreshold::Fit(std::move(known), std::move(strangers));
}

}  // namespace

StatusOr<std::string> ComputeVectors(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto input, Decode<VectorsInput>(task.input, "task"));
  ASSIGN_OR_RETURN(const BackbonePointer network, task.backbones(input.backbone));
  VectorsResult result;
  Status status;
  RETURN_IF_ERROR(task.ForEachPicture(input.examples, [&](int, const Picture& picture, bool) {
    status.Update(task.CheckCancelled());
    const StatusOr<FeatureMap> map = status.ok() ? network->Map(picture) : status;
    status = map.status();
    if (map.ok()) result.vectors.push_back(PooledVector::Of(map->Pool()));
  }));
  RETURN_IF_ERROR(status);
  return Encode(result);
}

StatusOr<std::string> FitRidge(const TaskContext& task) {
  ASSIGN_OR_RETURN(const auto data, Decode<Dataset>(task.input, "task"));
  std::vector<PooledVector> vectors;
  for (const std::string_view bytes : task.needed_results) {
    ASSIGN_OR_RETURN(auto some, Decode<VectorsResult>(bytes, "vectors"));
    std::ranges::move(some.vectors, std::back_inserter(vectors));
  }
  const auto size_of = [](const PooledVector& vector) { return vector.values.size(); };
  if (vectors.empty() || vectors.size() != data.examples.size() ||
      std::ranges::adjacent_find(vectors, std::not_equal_to(), size_of) != vectors.end()) {
    return Error(Code::kInvalidArgument, "the vectors are not those of the examples");
  }
  const std::vector<int> labels = data.Labels();
  const std::vector<int> groups = data.Groups();
  const int classes = data.summary.classes;
  Plane held_out;
  RidgeResult result{KernelRidge::Fit(vectors, kDecay, [&](Plane gram) {
    for (int row = 0; row < gram.height(); ++row) gram.Row(row)[row] += kPenalty;
    RidgeFit fit = RidgeFit::Of(std::move(gram), labels, groups, classes);
    held_out = std::move(fit.held_out);
    return std::move(fit.coefficients);
  })};
  result.reject = FitRejection(result.ridge, vectors, labels, groups);
  for (int row = 0; row < held_out.height(); ++row) {
    for (const float score : std::span(held_out.Row(row), classes)) {
      result.held_out_scores.push_back(
          std::clamp(score, -RidgeResult::kMaxScore, RidgeResult::kMaxScore));
    }
  }
  return Encode(result);
}

}  // namespace bocage::backbone
