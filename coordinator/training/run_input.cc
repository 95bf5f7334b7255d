#include "coordinator/training/run_input.h"

#include <map>
#include <string>

#include "coordinator/training/plan.h"
#include "core/forest/model.h"

namespace bocage::coordinator {
namespace {

// Label, then picture digest, to the id of the first image that has them.
using Classes = std::map<std::string, std::map<std::string, std::string>>;

StatusOr<Classes> Gather(const store::ImageStore& images,
                         const v1::CreateTrainingRunRequest& request) {
  Classes classes;
  const auto take = [&](std::string_view id, const store::ImageRecord& record) {
    if (!record.label().empty()) classes[record.label()].emplace(record.picture_digest(), id);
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
  for (const auto& [label, pictures] : classes) {
    for (const auto& [digest, id] : pictures) {
      cluster::v1::Example& example = *input.add_examples();
      example.set_picture(digest);
      example.set_label(input.labels_size());
      input.add_image_ids(id);
    }
    input.add_labels(label);
  }
  return input;
}

}  // namespace bocage::coordinator
