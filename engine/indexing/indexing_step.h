#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/collection.h"
#include "engine/indexing/indexing_queue.h"
#include "engine/indexing/stored_features.h"

namespace bocage::engine {

// A few images on their way to being indexed: what they lack, and then the features that a worker
// or this process has computed for them.
class IndexingStep {
 public:
  // Reads what the images lack. It unpacks no picture.
  static StatusOr<IndexingStep> Read(std::shared_ptr<Collection> collection,
                                     const std::vector<std::string>& ids);

  Collection& collection() const { return *collection_; }
  bool LacksFeatures() const { return !lacking_.empty(); }

  // The input of a worker's task. TakeResult checks every feature, and returns whether the worker
  // could read every picture.
  std::string TaskInput() const;
  StatusOr<bool> TakeResult(std::string_view bytes);
  // Computes, on the pool, whatever no result has brought.
  Status Compute(const Cancelled& cancelled);

  // Adds the features to a batch, but none of a picture that its image no longer has. Returns what
  // the batch will make of each image.
  StatusOr<std::vector<IndexingOutcome>> Stage(const Lock& writes, store::Batch& batch);

  std::vector<std::string> ids() const;
  size_t size() const { return lacking_.size() + sound_.size(); }

 private:
  IndexingStep() = default;

  std::shared_ptr<Collection> collection_;
  std::shared_ptr<const std::vector<Extractor>> extractors_;  // The repairs point into these.
  std::vector<FeatureRepair> lacking_;                        // They all ask for the same features.
  std::vector<FeatureRepair> sound_;
  std::string backbone_;  // Its digest, if the collection has one.
};

}  // namespace bocage::engine
