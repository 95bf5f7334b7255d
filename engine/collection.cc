#include "engine/collection.h"

#include <utility>

#include "core/base/reason.h"
#include "core/features/backbone/extractor.h"
#include "engine/limits.h"
#include "store/collection_store.h"
#include "store/model_store.h"
#include "store/run_store.h"

namespace bocage::engine {

std::shared_ptr<IndexSet> Collection::indexes() const {
  const std::lock_guard lock(swapping_);
  return indexes_;
}

StatusOr<std::vector<Extractor>> Collection::extractors() {
  std::vector<Extractor> all(Extractors().begin(), Extractors().end());
  ASSIGN_OR_RETURN(const BackbonePointer backbone, backbones_.Current());
  if (backbone != nullptr) all.push_back(BackboneExtractor(backbone));
  return all;
}

Status Collection::CheckExists() const {
  ASSIGN_OR_RETURN(const bool exists, store::HasCollection(database_, name_));
  if (exists) return OkStatus();
  return Error(reason::kCollectionNotFound, "there is no collection '{}'", name_);
}

StatusOr<Collection::Summary> Collection::Describe(bool by_label) const {
  const store::View snapshot = database_.Snapshot();
  Summary summary;
  ASSIGN_OR_RETURN(summary.counts, store::GetCounts(snapshot, name_, by_label));
  ASSIGN_OR_RETURN(const auto models, store::ModelStore(snapshot, name_).List());
  summary.models = static_cast<int>(models.size());
  ASSIGN_OR_RETURN(const auto record, store::GetCollection(snapshot, name_));
  if (!record.activations().empty()) summary.active_model = *record.activations().rbegin();
  summary.backbone = record.backbone();
  return summary;
}

Status Collection::Commit(const Lock& /*writes*/, store::Batch batch) {
  if (batch.changes().empty()) return OkStatus();
  ASSIGN_OR_RETURN(const store::ImageChanges changes, store::ImageChanges::Of(batch));
  ASSIGN_OR_RETURN(const int images, store::UpdateCounts(database_, name_, changes, batch));
  if (images > kMaxImages) {
    return Error(reason::kCollectionFull, "a collection holds at most {} images", kMaxImages);
  }
  RETURN_IF_ERROR(Write(std::move(batch), changes));
  // The change is made, so this must not fail it. The next one deletes any picture that is left.
  store::DeleteUnusedPictures(database_, name_).IgnoreError();
  return OkStatus();
}

Status Collection::Delete(const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const Lock lock, LockWrites(cancelled));
  RETURN_IF_ERROR(CheckExists());
  ASSIGN_OR_RETURN(const bool training, store::RunStore(database_).AnyUnfinished(name_));
  if (training) return Error(Code::kAborted, "a training run has just started; try again");
  store::Batch batch;
  RETURN_IF_ERROR(store::DeleteCollection(database_, name_, batch));
  return Write(std::move(batch), {.deletes_all = true});
}

Status Collection::Write(store::Batch batch, const store::ImageChanges& changes) {
  RETURN_IF_ERROR(database_.Write(std::move(batch)));
  if (!changes.deletes_all) {
    indexes()->NoteChanges(changes);
    return OkStatus();
  }
  models_.Unload();
  backbones_.Unload();
  auto replaced = std::make_shared<IndexSet>(*this);  // Freed after the lock below.
  const std::lock_guard lock(swapping_);
  indexes_.swap(replaced);
  return OkStatus();
}

bool Collection::IsIdle() const {
  return indexes()->IsEmpty() && !models_.IsLoaded() && !backbones_.IsLoaded();
}

std::shared_ptr<Collection> CollectionRegistry::Open(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(name); found != open_.end()) return found->second;
  std::erase_if(open_, [](const auto& named) {
    return named.second.use_count() == 1 && named.second->IsIdle();
  });
  return open_[name] = std::make_shared<Collection>(database_, pool_, name);
}

size_t CollectionRegistry::size() const {
  const std::lock_guard lock(mutex_);
  return open_.size();
}

}  // namespace bocage::engine
