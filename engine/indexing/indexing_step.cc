#include "engine/indexing/indexing_step.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "core/features/indexing_task.h"

namespace bocage::engine {
namespace {

bool IsSameFeature(const Extractor& a, const Extractor& b) {
  return a.name == b.name && a.version == b.version;
}

IndexingOutcome StageImage(const store::ImageStore& images, std::span<const Extractor> extractors,
                           FeatureRepair& repair, store::Batch& batch) {
  StatusOr<ImageRecord> record = images.Get(repair.id);
  if (absl::IsNotFound(record.status())) return IndexingOutcome::kUnchanged;
  if (!record.ok()) return IndexingOutcome::kDamaged;
  const auto is_current = [&](const Extractor* used) {
    return std::ranges::any_of(extractors, [&](auto& now) { return IsSameFeature(*used, now); });
  };
  if (!std::ranges::all_of(repair.extractors, is_current)) repair.features.clear();
  StageRepair(images, repair, *record, batch);

  const auto will_have = [&](const Extractor& extractor) {
    const auto is_this = [&](const Extractor* used) { return IsSameFeature(*used, extractor); };
    return (!repair.features.empty() && std::ranges::any_of(repair.extractors, is_this)) ||
           FindSoundFeature(images, extractor, repair.id);
  };
  if (!repair.picture_is_damaged && !std::ranges::all_of(extractors, will_have))
    return IndexingOutcome::kUnfinished;
  if (record->unindexed()) {
    record->clear_unindexed();
    images.Update(repair.id, *record, batch);
  }
  if (repair.picture_is_damaged) return IndexingOutcome::kDamaged;
  return repair.features.empty() ? IndexingOutcome::kUnchanged : IndexingOutcome::kIndexed;
}

}  // namespace

StatusOr<IndexingStep> IndexingStep::Read(std::shared_ptr<Collection> collection,
                                          const std::vector<std::string>& ids) {
  const store::View snapshot = collection->database().Snapshot();
  const store::ImageStore images(snapshot, collection->name());
  IndexingStep step;
  ASSIGN_OR_RETURN(std::vector<Extractor> extractors, collection->extractors());
  step.extractors_ = std::make_shared<std::vector<Extractor>>(std::move(extractors));
  ASSIGN_OR_RETURN(const BackbonePointer backbone, collection->backbones().Current());
  if (backbone != nullptr) step.backbone_ = backbone->digest();
  step.collection_ = std::move(collection);
  std::set<const Extractor*> lacked;
  for (const std::string& id : ids) {
    const StatusOr<ImageRecord> record = images.Get(id);
    bool lacks_any = false;
    for (const Extractor& extractor : *step.extractors_) {
      if (!record.ok() || FindSoundFeature(images, extractor, id)) continue;
      lacked.insert(&extractor);
      lacks_any = true;
    }
    (lacks_any ? step.lacking_ : step.sound_)
        .push_back({.id = id, .picture_digest = record.ok() ? record->picture_digest() : ""});
  }
  for (FeatureRepair& repair : step.lacking_)
    repair.extractors.assign(lacked.begin(), lacked.end());
  return step;
}

std::string IndexingStep::TaskInput() const {
  IndexingInput input{.backbone = backbone_};
  for (const Extractor* extractor : lacking_.front().extractors)
    input.features.push_back({extractor->name, extractor->version});
  for (const FeatureRepair& repair : lacking_) input.pictures.push_back(repair.picture_digest);
  return Encode(input);
}

StatusOr<bool> IndexingStep::TakeResult(std::string_view bytes) {
  ASSIGN_OR_RETURN(auto result, Decode<IndexingResult>(bytes, "indexing task's result"));
  const std::vector<const Extractor*>& extractors = lacking_.front().extractors;
  const auto fits = [&](const std::vector<std::string>& features) {
    return features.empty() || features.size() == extractors.size();
  };
  if (result.pictures.size() != lacking_.size() || !std::ranges::all_of(result.pictures, fits))
    return Error(Code::kDataLoss, "the result has other features than the task asked for");
  for (const std::vector<std::string>& features : result.pictures) {
    for (size_t i = 0; i < features.size(); ++i) RETURN_IF_ERROR(extractors[i]->check(features[i]));
  }
  bool is_whole = true;
  for (size_t i = 0; i < lacking_.size(); ++i) {
    lacking_[i].features = std::move(result.pictures[i]);
    is_whole &= !lacking_[i].features.empty();
  }
  return is_whole;
}

Status IndexingStep::Compute(const Cancelled& cancelled) {
  const auto rest = std::ranges::partition(
      lacking_, [](const FeatureRepair& repair) { return !repair.features.empty(); });
  return ComputeFeatures(*collection_, rest, cancelled);
}

StatusOr<std::vector<IndexingOutcome>> IndexingStep::Stage(const Lock& /*writes*/,
                                                           store::Batch& batch) {
  const store::ImageStore images = collection_->images();
  ASSIGN_OR_RETURN(const std::vector<Extractor> extractors, collection_->extractors());
  std::vector<IndexingOutcome> outcomes;
  for (std::vector<FeatureRepair>* repairs : {&lacking_, &sound_}) {
    for (FeatureRepair& repair : *repairs)
      outcomes.push_back(StageImage(images, extractors, repair, batch));
  }
  return outcomes;
}

std::vector<std::string> IndexingStep::ids() const {
  std::vector<std::string> ids;
  for (const std::vector<FeatureRepair>* repairs : {&lacking_, &sound_}) {
    for (const FeatureRepair& repair : *repairs) ids.push_back(repair.id);
  }
  return ids;
}

}  // namespace bocage::engine
