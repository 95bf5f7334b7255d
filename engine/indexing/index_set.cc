#include "engine/indexing/index_set.h"

#include <utility>

#include "core/features/keypoints/index.h"
#include "engine/collection.h"
#include "engine/indexing/stored_features.h"
#include "engine/limits.h"

namespace bocage::engine {
namespace {

static_assert(kMaxImages <= keypoints::Index::kMaxRows);

// Takes some milliseconds.
constexpr int kImagesPerStep = 1000;

// Makes a scan's visitor stop after one step, with `next` at the id to go on from, or at nothing.
template <typename Visit>
auto ForOneStep(std::optional<std::string>& next, Visit visit) {
  return [&next, visit, count = 0](std::string_view id, const auto& value) mutable {
    if (++count > kImagesPerStep) {
      next = id;
      return store::EndScan();
    }
    visit(id, value);
    return OkStatus();
  };
}

std::vector<std::string> ListLacking(const RowMap& rows, const IndexSet::LoadedIndex& loaded,
                                     bool skip_unindexed) {
  std::vector<std::string> ids;
  for (const auto* lacked : {&loaded.missing, &loaded.awaited}) {
    if (skip_unindexed && lacked == &loaded.awaited) continue;
    for (const Row row : *lacked) ids.push_back(rows[row].id);
  }
  return ids;
}

// Takes one write's worth off the end of `ids`. It passes over the images that have since been
// indexed or, with `skip_unindexed`, left to the Indexer.
std::vector<FeatureRepair> TakeRepairs(const RowMap& rows, const IndexSet::LoadedIndex& loaded,
                                       bool skip_unindexed, std::vector<std::string>& ids) {
  constexpr size_t kImagesPerWrite = 256;
  std::vector<FeatureRepair> repairs;
  for (; !ids.empty() && repairs.size() < kImagesPerWrite; ids.pop_back()) {
    const std::optional<Row> row = rows.Find(ids.back());
    if (row && (skip_unindexed ? loaded.missing.contains(*row) : loaded.Lacks(*row)))
      repairs.push_back({std::move(ids.back()), {&loaded.extractor}});
  }
  return repairs;
}

}  // namespace

void IndexSet::NoteChanges(const store::ImageChanges& changes) {
  {
    const std::lock_guard lock(queue_mutex_);
    if (!is_used_ || changes.by_id.empty()) return;
    std::vector<Change>& write = queue_.emplace_back();
    for (const auto& [id, change] : changes.by_id) write.push_back({id, change.writes_features});
    ++queued_writes_;
  }
  // If nobody is searching, nobody else would keep the queue short.
  constexpr int kWritesToCatchUp = 2;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  for (int i = 0; i < kWritesToCatchUp && lock.owns_lock(); ++i) {
    (next_row_to_load_ ? LoadSomeRows() : ApplyOneWrite()).IgnoreError();
  }
}

StatusOr<std::shared_ptr<const IndexSet::LoadedIndex>> IndexSet::Prepare(const Extractor& extractor,
                                                                         const std::string& source,
                                                                         const Cancelled& cancelled,
                                                                         bool skip_unindexed) {
  std::unique_lock queue_lock(queue_mutex_);
  is_used_ = true;
  const uint64_t writes = queued_writes_;
  queue_lock.unlock();

  std::shared_ptr<LoadedIndex> loaded;
  const auto is_behind = [&] {
    const auto found = current_.find(extractor.name);
    if (found != current_.end() && found->second->source == source &&
        found->second->extractor.version == extractor.version)
      loaded = found->second;
    return next_row_to_load_ || applied_writes_ < writes || loaded == nullptr ||
           loaded->next_to_load || !loaded->index->IsSettled();
  };
  const auto step = [&] {
    if (next_row_to_load_) return LoadSomeRows();
    if (applied_writes_ < writes) return ApplyOneWrite();
    if (loaded == nullptr) loaded = StartIndex(extractor, source);
    if (loaded->next_to_load) return LoadSomeFeatures(*loaded);
    loaded->index->SettleSome();
    return OkStatus();
  };
  RETURN_IF_ERROR(Repeat(is_behind, step, cancelled));
  RETURN_IF_ERROR(Repair(*loaded, skip_unindexed, cancelled));
  RETURN_IF_ERROR(Repeat(is_behind, step, cancelled));
  return loaded;
}

Status IndexSet::Repeat(const std::function<bool()>& is_needed, const std::function<Status()>& step,
                        const Cancelled& cancelled) {
  while (WithRows([&](const RowMap&) { return is_needed(); })) {
    if (cancelled()) return CancelledError();
    const std::scoped_lock gate(gate_);
    const std::scoped_lock lock(mutex_);
    if (is_needed()) RETURN_IF_ERROR(step());
  }
  return OkStatus();
}

Status IndexSet::LoadSomeRows() {
  std::optional<std::string> next;
  const auto put = [this](std::string_view id, const ImageRecord& record) {
    rows_.Put(Image::Of(id, record));
  };
  RETURN_IF_ERROR(
      collection_.images().ForEach(ForOneStep(next, put), next_row_to_load_.value_or("")));
  next_row_to_load_ = next;
  is_empty_ = rows_.size() == 0;
  return OkStatus();
}

std::shared_ptr<IndexSet::LoadedIndex> IndexSet::StartIndex(const Extractor& extractor,
                                                            const std::string& source) {
  std::shared_ptr<LoadedIndex> loaded(new LoadedIndex{extractor, source});
  const std::vector<bool> present = rows_.Select({});
  for (Row row = 0; row < present.size(); ++row) {
    if (present[row]) MarkLacking(*loaded, row);
  }
  current_[extractor.name] = loaded;
  std::erase_if(followed_, [](const auto& former) { return former.expired(); });
  followed_.push_back(loaded);
  return loaded;
}

Status IndexSet::LoadSomeFeatures(LoadedIndex& loaded) {
  std::optional<std::string> next;
  const auto put = [&](std::string_view id, const store::StoredFeature& feature) {
    // An image with no row yet is in the queue.
    if (const std::optional<Row> row = rows_.Find(id)) Put(loaded, *row, feature);
  };
  RETURN_IF_ERROR(collection_.images().ForEachFeature(loaded.extractor.name, ForOneStep(next, put),
                                                      loaded.next_to_load.value_or("")));
  loaded.next_to_load = next;
  if (!next) loaded.missing.rehash(0);
  return OkStatus();
}

void IndexSet::MarkLacking(LoadedIndex& loaded, Row row) const {
  (rows_[row].unindexed ? loaded.awaited : loaded.missing).insert(row);
}

void IndexSet::Put(LoadedIndex& loaded, Row row,
                   const StatusOr<store::StoredFeature>& feature) const {
  loaded.StopLacking(row);
  // The index checks the bytes too, but cannot tell their source.
  if (feature.ok() && feature->version == loaded.extractor.version &&
      (loaded.source.empty() || loaded.extractor.check(feature->bytes).ok()) &&
      loaded.index->Load(row, feature->bytes).ok()) {
    return;
  }
  loaded.index->Erase(row);
  MarkLacking(loaded, row);
}

Status IndexSet::ApplyOneWrite() {
  std::unique_lock queue_lock(queue_mutex_);
  if (queue_.empty()) return OkStatus();
  const std::vector<Change>& write = queue_.front();  // Only we remove it, and it never moves.
  queue_lock.unlock();

  const store::View snapshot = collection_.database().Snapshot();
  const store::ImageStore images(snapshot, collection_.name());
  for (const auto& [id, writes_features] : write) {
    ASSIGN_OR_RETURN(const std::optional<ImageRecord> record, images.Find(id));
    const std::optional<Row> old_row = rows_.Find(id);
    if (!record && !old_row) continue;
    const Row row = record ? rows_.Put(Image::Of(id, *record)) : *old_row;
    if (!record) rows_.Erase(row);
    for (const std::weak_ptr<LoadedIndex>& followed : followed_) {
      const std::shared_ptr<LoadedIndex> loaded = followed.lock();
      if (loaded != nullptr && !record) {
        loaded->index->Erase(row);
        loaded->StopLacking(row);
      } else if (loaded != nullptr && (writes_features || !old_row || loaded->Lacks(row))) {
        Put(*loaded, row, images.GetFeature(loaded->extractor.name, id));
      }
    }
  }
  is_empty_ = rows_.size() == 0;
  ++applied_writes_;
  queue_lock.lock();
  queue_.pop_front();
  return OkStatus();
}

Status IndexSet::Repair(LoadedIndex& loaded, bool skip_unindexed, const Cancelled& cancelled) {
  const auto is_whole = [&](const RowMap&) {
    return loaded.missing.empty() && (skip_unindexed || loaded.awaited.empty());
  };
  if (WithRows(is_whole)) return OkStatus();
  ASSIGN_OR_RETURN(const auto turn, LockUnless(loaded.repairing, cancelled));
  // Only those that are missing now, or a stream of additions could keep this from ending.
  std::vector<std::string> ids =
      WithRows([&](const RowMap& rows) { return ListLacking(rows, loaded, skip_unindexed); });
  while (!ids.empty()) {
    std::vector<FeatureRepair> some = WithRows(
        [&](const RowMap& rows) { return TakeRepairs(rows, loaded, skip_unindexed, ids); });
    RETURN_IF_ERROR(RepairFeatures(
        collection_, some,
        [&](const Lock&, store::Batch batch) {
          // After a change of backbone, these would overwrite the new one's.
          if (collection_.indexes().get() != this) return OkStatus();
          // They can be computed again, so neither a full disk nor a read-only one fails the
          // search.
          collection_.database().WriteIfPossible(std::move(batch));
          return OkStatus();
        },
        cancelled));
    const std::scoped_lock gate(gate_);
    const std::scoped_lock lock(mutex_);
    for (const FeatureRepair& repair : some) {
      const std::optional<Row> row = rows_.Find(repair.id);
      const StatusOr<ImageRecord> record = collection_.images().Get(repair.id);
      if (!row || !record.ok() || !loaded.Lacks(*row)) continue;
      if (repair.picture_is_damaged) loaded.StopLacking(*row);
      if (repair.features.empty() || record->picture_digest() != repair.picture_digest) continue;
      Put(loaded, *row, store::StoredFeature{loaded.extractor.version, repair.features.front()});
    }
  }
  return OkStatus();
}

}  // namespace bocage::engine
