#include "engine/backbone_registry.h"

#include <utility>

#include "core/base/digest.h"
#include "core/features/backbone/extractor.h"
#include "engine/collection.h"
#include "engine/limits.h"
#include "onnx/backbone.h"
#include "store/backbone_store.h"
#include "store/collection_store.h"

namespace bocage::engine {

StatusOr<BackbonePointer> BackboneRegistry::Current() {
  const std::lock_guard lock(loading_);
  const store::View snapshot = collection_.database().Snapshot();
  ASSIGN_OR_RETURN(const auto record, store::GetCollection(snapshot, collection_.name()));
  const std::string& digest = record.backbone().digest();
  if (current_ != nullptr && current_->digest() != digest) current_.reset();
  if (current_ == nullptr && !digest.empty()) {
    ASSIGN_OR_RETURN(current_, onnx::LoadBackbone(digest, [&] {
                       return store::GetBackbone(snapshot, collection_.name(), digest);
                     }));
  }
  is_loaded_ = current_ != nullptr;
  return current_;
}

StatusOr<BackbonePointer> BackboneRegistry::Load(const std::string& digest) const {
  return onnx::LoadBackbone(digest, [&] {
    return store::GetBackbone(collection_.database(), collection_.name(), digest);
  });
}

void BackboneRegistry::Keep(BackbonePointer backbone) {
  const std::lock_guard lock(loading_);
  current_ = std::move(backbone);
  is_loaded_ = current_ != nullptr;
}

void BackboneRegistry::Unload() { Keep(nullptr); }

StatusOr<BackboneRegistry::Accepted> BackboneRegistry::Accept(std::string_view package) {
  Accepted accepted;
  BackboneRecord& record = accepted.record;
  record.set_digest(Fingerprint(package));
  ASSIGN_OR_RETURN(accepted.backbone,
                   onnx::LoadBackbone(record.digest(), [&] { return std::string(package); }));
  const StatusOr<FeatureMap> map = accepted.backbone->Map(Picture(1, 1));
  if (!map.ok()) return Error(Code::kInvalidArgument, "{}", MessageOf(map.status()));
  record.set_size_bytes(std::ssize(package));
  record.set_width(accepted.backbone->shape().width);
  record.set_height(accepted.backbone->shape().height);
  record.set_channels(map->channels);
  return accepted;
}

void BackboneRegistry::Stage(const Lock& /*writes*/, const BackboneRecord& record,
                             std::string_view package, store::Batch& batch) const {
  const std::string& name = collection_.name();
  // Giving a backbone again mends a stored one that is damaged.
  if (store::GetBackbone(collection_.database(), name, record.digest()).value_or("") != package)
    store::PutBackbone(name, record.digest(), std::string(package), batch);
}

StatusOr<BackboneRecord> BackboneRegistry::Set(std::string_view model,
                                               std::string_view preprocessor_config,
                                               const std::string& title,
                                               const Cancelled& cancelled) {
  if (title.size() > kMaxLabelBytes)
    return Error(Code::kInvalidArgument, "title must have at most {} bytes", kMaxLabelBytes);
  ASSIGN_OR_RETURN(const std::string package, onnx::MakePackage(model, preprocessor_config));
  ASSIGN_OR_RETURN(Accepted accepted, Accept(package));
  accepted.record.set_title(title);
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  store::Batch batch;
  Stage(writes, accepted.record, package, batch);
  RETURN_IF_ERROR(Replace(writes, &accepted.record, std::move(batch)));
  Keep(accepted.backbone);
  return accepted.record;
}

Status BackboneRegistry::Remove(const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock writes, collection_.LockWrites(cancelled));
  RETURN_IF_ERROR(collection_.CheckExists());
  RETURN_IF_ERROR(Replace(writes, nullptr, {}));
  Unload();
  return OkStatus();
}

Status BackboneRegistry::Replace(const Lock& /*writes*/, const BackboneRecord* record,
                                 store::Batch batch) {
  store::Database& database = collection_.database();
  const std::string& name = collection_.name();
  ASSIGN_OR_RETURN(auto collection, store::GetCollection(database, name));
  if (record == nullptr && !collection.has_backbone())
    return Error(Code::kNotFound, "the collection '{}' has no backbone", name);
  if (record == nullptr || record->digest() != collection.backbone().digest()) {
    // A collection that was deleted has no backbone, but still has its version.
    collection.mutable_feature_versions()->erase(kBackboneFeature);
    if (collection.has_backbone()) collection_.images().DeleteFeatures(kBackboneFeature, batch);
  }
  collection.clear_backbone();
  if (record != nullptr) *collection.mutable_backbone() = *record;
  store::PutCollection(name, collection, batch);
  ASSIGN_OR_RETURN(const auto changes, store::ImageChanges::Of(batch));
  RETURN_IF_ERROR(collection_.Write(std::move(batch), changes));
  // If this fails, the next change of backbone or model deletes them.
  store::DeleteUnusedBackbones(database, name).IgnoreError();
  return OkStatus();
}

}  // namespace bocage::engine
