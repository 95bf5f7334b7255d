#include "coordinator/training/plan.h"

#include <algorithm>
#include <vector>

#include "coordinator/training/paper_plan.h"

namespace bocage::coordinator {
namespace {

// Codes are learned from patches, of which a few pictures have plenty.
constexpr int kPicturesForCodes = 128;

}  // namespace

std::unique_ptr<const Plan> Plan::For(const RunInput& input) {
  return std::make_unique<PaperPlan>(input);
}

cluster::v1::Task Plan::CodesTask() const {
  const Pools pools = MakePools(std::max(kPicturesForCodes, input_.labels_size()));
  cluster::v1::Task task;
  *task.mutable_material() = MakeMaterial(pools.Members(0), "");
  task.mutable_fit_codes();
  return task;
}

Pools Plan::MakePools(int capacity) const {
  std::vector<int> labels(input_.examples_size());
  std::ranges::transform(input_.examples(), labels.begin(), &cluster::v1::Example::label);
  return {labels, input_.labels_size(), capacity, input_.options().seed()};
}

cluster::v1::Material Plan::MakeMaterial(std::span<const int> examples,
                                         std::string_view codes) const {
  cluster::v1::Material material;
  *material.mutable_options() = input_.options();
  material.set_class_count(input_.labels_size());
  for (const int example : examples) *material.add_examples() = input_.examples(example);
  material.set_codes(std::string(codes));
  return material;
}

StatusOr<v1::TrainingOptions> CompleteOptions(v1::TrainingOptions options) {
  options.set_preset(v1::PRESET_JEDYNAK_FLEURET);
  if (options.trees() == 0) options.set_trees(PaperPlan::kDefaultTrees);
  return options;
}

}  // namespace bocage::coordinator
