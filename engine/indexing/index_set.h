#pragma once

#include <absl/container/flat_hash_set.h>

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "core/features/feature.h"
#include "engine/cancellation.h"
#include "engine/indexing/row_map.h"

namespace bocage::engine {

class Collection;

// What memory holds of a collection's images: their rows, and an index for each feature that has
// been searched by. The database is the record, and this follows it.
//
// A write only queues its ids here, and so never waits for a search. All work under the lock comes
// in short steps, whose progress outlasts a caller that gives up. Thread-safe.
class IndexSet {
 public:
  struct LoadedIndex {
    const Extractor extractor;
    const std::string source;
    const std::unique_ptr<FeatureIndex> index = extractor.make_index();
    std::optional<std::string> next_to_load = "";  // An id, until all are read.
    // The rows that the index lacks: those of unindexed images, and any others.
    absl::flat_hash_set<Row> awaited;
    absl::flat_hash_set<Row> missing;
    std::timed_mutex repairing;

    bool Lacks(Row row) const { return missing.contains(row) || awaited.contains(row); }
    void StopLacking(Row row) {
      missing.erase(row);
      awaited.erase(row);
    }
  };

  explicit IndexSet(Collection& collection) : collection_(collection) {}

  // Returns an index that has every image written before this call, computing any feature that is
  // not stored. `source` names what else the feature depends on; when that changes, later calls get
  // a new index. With `skip_unindexed`, it does not compute for images that wait for the Indexer.
  // Do not call this from the pool.
  StatusOr<std::shared_ptr<const LoadedIndex>> Prepare(const Extractor& extractor,
                                                       const std::string& source,
                                                       const Cancelled& cancelled,
                                                       bool skip_unindexed = false);

  // Calls `read` with the rows, while they and the indexes stay as they are. It must be brief.
  template <typename Read>
  auto WithRows(const Read& read) {
    std::unique_lock gate(gate_);
    const std::shared_lock lock(mutex_);
    gate.unlock();
    return read(std::as_const(rows_));
  }

  // Call it after each write.
  void NoteChanges(const store::ImageChanges& changes);

  bool IsEmpty() const { return is_empty_; }

 private:
  struct Change {
    std::string id;
    bool writes_features;
  };

  // Runs `step` under the exclusive lock for as long as `is_needed` holds.
  Status Repeat(const std::function<bool()>& is_needed, const std::function<Status()>& step,
                const Cancelled& cancelled);
  Status Repair(LoadedIndex& loaded, bool skip_unindexed, const Cancelled& cancelled);

  // These need the exclusive lock.
  Status LoadSomeRows();
  Status ApplyOneWrite();
  std::shared_ptr<LoadedIndex> StartIndex(const Extractor& extractor, const std::string& source);
  Status LoadSomeFeatures(LoadedIndex& loaded);
  void Put(LoadedIndex& loaded, Row row, const StatusOr<store::StoredFeature>& feature) const;
  void MarkLacking(LoadedIndex& loaded, Row row) const;

  Collection& collection_;
  std::atomic<bool> is_empty_ = true;

  std::mutex queue_mutex_;
  bool is_used_ = false;  // Until a search comes, no change need be queued.
  std::deque<std::vector<Change>> queue_;
  uint64_t queued_writes_ = 0;

  std::mutex gate_;  // A writer waits holding this, or a stream of readers would starve it.
  std::shared_mutex mutex_;
  RowMap rows_;
  std::optional<std::string> next_row_to_load_ = "";
  uint64_t applied_writes_ = 0;
  std::map<std::string, std::shared_ptr<LoadedIndex>> current_;
  std::vector<std::weak_ptr<LoadedIndex>>
      followed_;  // Those, and former ones still being searched.
};

}  // namespace bocage::engine
