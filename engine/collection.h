#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "engine/backbone_registry.h"
#include "engine/indexing/index_set.h"
#include "engine/model_registry.h"
#include "engine/thread_pool.h"
#include "store/database.h"
#include "store/image_counts.h"

namespace bocage::engine {

// One set of images and models. Collections share nothing but the database and the pool.
// Thread-safe.
class Collection {
 public:
  struct Summary {
    store::ImageCounts counts;
    int models = 0;
    int active_model = 0;     // Zero if there is none.
    BackboneRecord backbone;  // With no digest if there is none.
  };

  Collection(store::Database& database, ThreadPool& pool, std::string name)
      : database_(database), pool_(pool), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  store::Database& database() const { return database_; }
  store::ImageStore images() const { return {database_, name_}; }
  ModelRegistry& models() { return models_; }
  BackboneRegistry& backbones() { return backbones_; }
  // The features that its images get: the registered ones, and its backbone's if it has one. That
  // is loaded on first use, which may fail.
  StatusOr<std::vector<Extractor>> extractors();
  // A search keeps these for as long as it runs, even if the collection is deleted meanwhile.
  std::shared_ptr<IndexSet> indexes() const;

  // A collection exists while it has an image, a model or a backbone.
  Status CheckExists() const;
  StatusOr<Summary> Describe(bool by_label) const;

  // Held from a read of the collection to the write that depends on it. Queries never wait for it,
  // unless they store what they had to compute.
  StatusOr<Lock> LockWrites(const Cancelled& cancelled = NeverCancelled) {
    return LockUnless(writing_, cancelled);
  }
  // Held while a training run of this collection starts or stops, and taken before all else.
  StatusOr<Lock> LockRuns(const Cancelled& cancelled) {
    return LockUnless(starting_runs_, cancelled);
  }

  // Writes a batch that may change images, with their counts. Searches that start later see it.
  Status Commit(const Lock& writes, store::Batch batch);
  // Writes a batch as it is. A replica does this with those of its coordinator.
  Status Write(store::Batch batch, const store::ImageChanges& changes);
  // Refuses if a run is unfinished.
  Status Delete(const Cancelled& cancelled);

  Status ForEach(size_t count, const std::function<void(int)>& work, const Cancelled& cancelled) {
    return pool_.ForEach(this, static_cast<int>(count), work, cancelled);
  }

  // Whether memory holds nothing of it that would take time to load again.
  bool IsIdle() const;

 private:
  store::Database& database_;
  ThreadPool& pool_;
  const std::string name_;
  std::timed_mutex starting_runs_;
  std::timed_mutex writing_;
  ModelRegistry models_{*this};
  BackboneRegistry backbones_{*this};
  mutable std::mutex swapping_;
  std::shared_ptr<IndexSet> indexes_ = std::make_shared<IndexSet>(*this);
};

// Gives each name one Collection, for as long as it is in use or has something loaded. Thread-safe.
class CollectionRegistry {
 public:
  CollectionRegistry(store::Database& database, ThreadPool& pool)
      : database_(database), pool_(pool) {}

  std::shared_ptr<Collection> Open(const std::string& name);

  size_t size() const;

 private:
  store::Database& database_;
  ThreadPool& pool_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Collection>> open_;
};

// What a batch of queries gives: for each, an answer or the reason that it has none.
template <typename T>
struct Answers {
  std::string model;  // The name of the one that answered, if any did.
  std::vector<StatusOr<T>> items;
};

}  // namespace bocage::engine
