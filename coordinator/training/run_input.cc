#include "coordinator/training/run_input.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "coordinator/training/plan.h"
#include "core/forest/model.h"
#include "imaging/decode.h"
#include "rpc/limits.h"
#include "rpc/training_set.h"

namespace bocage::coordinator {
namespace {

struct Image {
  std::string id;
  int side;
  bool colour;
};

// Label, then picture digest, to the first image that has them.
using Classes = std::map<std::string, std::map<std::string, Image>>;

StatusOr<Classes> Gather(const store::ImageStore& images,
                         const v1::CreateTrainingRunRequest& request) {
  Classes classes;
  const auto take = [&](std::string_view id, const store::ImageRecord& record) {
    // The picture's side, which equal pictures share even if their originals' differ.
    const int side = std::min(imaging::kPictureSide, std::max(record.width(), record.height()));
    if (!record.label().empty()) {
      classes[record.label()].emplace(record.picture_digest(),
                                      Image{std::string(id), side, record.colour()});
    }
    return OkStatus();
  };
  if (request.image_ids().empty()) RETURN_IF_ERROR(images.ForEach(take));
  for (const std::string& id : request.image_ids()) {
    ASSIGN_OR_RETURN(const std::optional<store::ImageRecord> record, images.Find(id));
    if (!record || record->label().empty()) {
      return Error(Code::kInvalidArgument, "image_ids names {}, which {}", id,
                   record ? "has no label" : "is not stored");
    }
    RETURN_IF_ERROR(take(id, *record));
  }
  return classes;
}

Status CheckClasses(const Classes& classes) {
  if (classes.empty()) {
    return Error(Code::kFailedPrecondition,
                 "no labelled image is stored; run `bocage train DIR` on a folder that has a "
                 "sub-folder for each class");
  }
  if (classes.size() == 1) {
    return Error(Code::kFailedPrecondition,
                 "every image is of the class '{}', and training needs two classes or more; put "
                 "each class in a sub-folder of its own",
                 classes.begin()->first);
  }
  if (classes.size() > kMostClasses) {
    return Error(Code::kFailedPrecondition, "{} classes are past the limit of {}", classes.size(),
                 kMostClasses);
  }
  return OkStatus();
}

}  // namespace

StatusOr<store::RunInput> FreezeInput(const store::ImageStore& images,
                                      const v1::CreateTrainingRunRequest& request) {
  ASSIGN_OR_RETURN(const Classes classes, Gather(images, request));
  RETURN_IF_ERROR(CheckClasses(classes));
  store::RunInput input;
  ASSIGN_OR_RETURN(*input.mutable_options(), CompleteOptions(request.options()));
  cluster::v1::TrainingSet& set = *input.mutable_set();
  std::vector<int> sides;
  for (const auto& [label, pictures] : classes) {
    for (const auto& [digest, image] : pictures) {
      cluster::v1::Example& example = *input.add_examples();
      example.set_picture(digest);
      example.set_label(input.labels_size());
      input.add_image_ids(image.id);
      sides.push_back(image.side);
      set.set_colour(set.colour() || image.colour);
    }
    input.add_labels(label);
  }
  std::ranges::sort(sides);
  set.set_median_side(sides[sides.size() / 2]);
  set.set_image_count(input.examples_size());
  set.set_class_count(input.labels_size());
  input.set_algorithm_version(rpc::kAlgorithmVersion);
  return input;
}

StatusOr<store::RunInput> ExtendInput(const store::ImageStore& images, store::ModelOrigin base,
                                      int base_trees, const v1::CreateTrainingRunRequest& request) {
  v1::TrainingOptions others = request.options();
  others.clear_trees();
  if (others.ByteSizeLong() > 0 || !request.image_ids().empty()) {
    return Error(Code::kInvalidArgument, "with base_model, only options.trees may be given");
  }
  store::RunInput input = std::move(*base.mutable_input());
  if (input.algorithm_version() != rpc::kAlgorithmVersion) {
    return Error(Code::kFailedPrecondition,
                 "the model's trees are of another release of Bocage; train a new model");
  }
  for (int i = 0; i < input.examples_size(); ++i) {
    bool stored = false;
    RETURN_IF_ERROR(images.ForEachWithPicture(input.examples(i).picture(), [&](auto) {
      stored = true;
      return store::EndScan();
    }));
    if (stored) continue;
    return Error(Code::kFailedPrecondition,
                 "the model was trained on {}, which has been deleted or replaced since; train a "
                 "new model",
                 input.image_ids(i));
  }
  const int trees =
      base_trees + TreesOfExtension(input.options().preset(), request.options().trees());
  if (trees > rpc::kMostTrees) {
    return Error(Code::kInvalidArgument, "options.trees would make {} in all, past the limit of {}",
                 trees, rpc::kMostTrees);
  }
  input.add_earlier_trees(base_trees -
                          std::reduce(input.earlier_trees().begin(), input.earlier_trees().end()));
  input.mutable_options()->set_trees(trees);
  input.set_base_run(base.run());
  return input;
}

std::vector<v1::LabelConflict> FindConflicts(const store::RunInput& input) {
  constexpr size_t kMostConflicts = 100;
  std::map<std::string_view, std::vector<int>> examples_of_picture;
  for (int i = 0; i < input.examples_size(); ++i) {
    examples_of_picture[input.examples(i).picture()].push_back(i);
  }
  std::vector<v1::LabelConflict> conflicts;
  for (const auto& [picture, examples] : examples_of_picture) {
    if (examples.size() == 1 || conflicts.size() == kMostConflicts) continue;
    v1::LabelConflict& conflict = conflicts.emplace_back();
    for (const int example : examples) {
      conflict.add_image_ids(input.image_ids(example));
      conflict.add_labels(input.labels(input.examples(example).label()));
    }
  }
  return conflicts;
}

}  // namespace bocage::coordinator
