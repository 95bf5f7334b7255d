#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <vector>

#include "engine/collection.h"
#include "engine/images.h"
#include "engine/indexing/indexer.h"
#include "engine/tasks/scheduler.h"
#include "engine/training/trainer.h"

namespace bocage::engine {

// A database, its collections, and their training and indexing, with no server. A replica swaps the
// whole for a new copy. Thread-safe.
class Engine {
 public:
  // `lease_time` is how long a worker may be silent before its tasks go to others.
  Engine(std::unique_ptr<store::Database> database, ThreadPool& pool,
         std::chrono::milliseconds lease_time = {})
      : database_(std::move(database)),
        collections_(*database_, pool),
        scheduler_(lease_time),
        trainer_(*database_, collections_, scheduler_),
        indexer_(collections_, scheduler_) {
    scheduler_.SetSources(trainer_, indexer_);
  }

  store::Database& database() { return *database_; }
  CollectionRegistry& collections() { return collections_; }
  Trainer& trainer() { return trainer_; }
  Indexer& indexer() { return indexer_; }
  Scheduler& scheduler() { return scheduler_; }

  // Adds images. If workers in other processes are connected, they compute the features of a large
  // batch, or of any with `index_later`. Without that, this waits until searches find every image.
  StatusOr<std::vector<StatusOr<AddResult>>> Add(Collection& collection,
                                                 std::span<const NewImage> images,
                                                 AddOptions options, const Cancelled& cancelled);

  // For a replica: makes a write that its coordinator has made.
  Status Replay(store::Batch batch);

  // Loads what the first queries of each collection would have to wait for.
  void Preload(const Cancelled& cancelled);

  // Has a collection's unindexed images indexed in the background.
  Status QueueUnindexed(const Collection& collection, const Cancelled& cancelled);
  // Does that for all that an earlier process left. Then reindexes the collections that
  // were stored with other versions of the features.
  void ResumeIndexing(const Cancelled& cancelled);

  // Ends the waits of workers and of those who watch a run, now and from now on.
  void Close();

 private:
  // Logs the collections that fail, and goes on.
  void ForEachCollection(const std::function<Status(Collection&)>& work,
                         const Cancelled& cancelled);

  const std::unique_ptr<store::Database> database_;
  CollectionRegistry collections_;
  Scheduler scheduler_;
  Trainer trainer_;
  Indexer indexer_;
};

}  // namespace bocage::engine
