#include "worker/compute.h"

#include <optional>

#include "core/features/backbone/extractor.h"
#include "core/features/feature.h"
#include "core/features/indexing_task.h"
#include "core/learning/learner.h"
#include "imaging/encode.h"

namespace bocage::worker {
namespace {

StatusOr<Extractor> ExtractorFor(const IndexingInput::Feature& feature, const IndexingInput& input,
                                 const TaskResources& resources) {
  std::optional<Extractor> extractor;
  if (feature.name == kBackboneFeature) {
    ASSIGN_OR_RETURN(const BackbonePointer backbone, resources.backbones(input.backbone));
    extractor = BackboneExtractor(backbone);
  } else if (const Extractor* registered = FindExtractor(feature.name)) {
    extractor = *registered;
  }
  if (extractor && extractor->version == feature.version) return *extractor;
  return Error(Code::kUnimplemented, "this worker has no version {} of the feature '{}'",
               feature.version, feature.name);
}

StatusOr<std::string> RunIndexingTask(std::string_view bytes, const TaskResources& resources) {
  ASSIGN_OR_RETURN(const auto input, Decode<IndexingInput>(bytes, "indexing task"));
  std::vector<Extractor> extractors;
  for (const IndexingInput::Feature& feature : input.features) {
    ASSIGN_OR_RETURN(extractors.emplace_back(), ExtractorFor(feature, input, resources));
  }
  ASSIGN_OR_RETURN(const std::vector<std::string> pictures, resources.pictures(input.pictures));
  IndexingResult result;
  for (const std::string& packed : pictures) {
    RETURN_IF_ERROR(resources.pictures({}).status());
    std::vector<std::string>& features = result.pictures.emplace_back();
    const StatusOr<Picture> picture = imaging::UnpackPicture(packed);
    if (!picture.ok()) continue;
    for (const Extractor& extractor : extractors) features.push_back(extractor.extract(*picture));
  }
  return Encode(result);
}

}  // namespace

StatusOr<std::string> Compute(const cluster::v1::Task& task, const TaskResources& resources) {
  if (task.id().kind() == kIndexingTaskKind) return RunIndexingTask(task.input(), resources);
  const PictureSource unpack = [&](auto digests, const auto& take) -> Status {
    ASSIGN_OR_RETURN(const std::vector<std::string> fetched, resources.pictures(digests));
    for (const std::string& packed : fetched) {
      RETURN_IF_ERROR(resources.pictures({}).status());
      if (packed.empty()) return Error(Code::kDataLoss, "a stored picture is missing or damaged");
      ASSIGN_OR_RETURN(const Picture picture, imaging::UnpackPicture(packed));
      take(picture);
    }
    return OkStatus();
  };
  return RunTask({.name = {task.id().kind(), task.id().number()},
                  .input = task.input(),
                  .needed_results = {task.needed_results().begin(), task.needed_results().end()},
                  .pictures = unpack,
                  .cache = resources.cache,
                  .cache_key = task.id().input_digest() + task.group(),
                  .backbones = resources.backbones});
}

}  // namespace bocage::worker
