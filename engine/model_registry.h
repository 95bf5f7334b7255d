#pragma once

#include <absl/container/flat_hash_set.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/backbone/backbone.h"
#include "core/learning/model.h"
#include "engine/cancellation.h"
#include "store/model_store.h"

namespace bocage::engine {

class Collection;

struct NamedModel {
  // The picture at the size that the model's forest takes.
  Picture Fit(const Picture& picture) const;

  std::string name;
  Model model;
  BackbonePointer backbone;  // Null unless the model needs one.
  // The digests of the pictures that it was trained on. Empty if it was imported.
  absl::flat_hash_set<std::string> trained_on;
};

// A model as it is stored. Making one is slow for a large model, and needs no lock.
struct SerializedModel {
  // Adds to what is `known` of the model all that the model itself tells.
  SerializedModel(const Model& model, store::ModelRecord known);

  std::string bytes;
  store::ModelRecord description;
};

// A collection's models, by number. Thread-safe.
class ModelRegistry {
 public:
  explicit ModelRegistry(Collection& collection) : collection_(collection) {}

  // A request holds on to the result, and so is answered by one model whatever happens meanwhile.
  StatusOr<std::shared_ptr<const NamedModel>> Active(const Cancelled& cancelled);
  // The same, but fails if the model has only a detector.
  StatusOr<std::shared_ptr<const NamedModel>> ActiveClassifier(const Cancelled& cancelled);
  StatusOr<int> ActiveNumber() const;
  bool IsLoaded() const { return is_loaded_; }
  void Unload();

  StatusOr<std::map<int, store::ModelRecord>> List() const;
  StatusOr<store::ModelRecord> Describe(int number) const;
  // Its description, and the bytes of its ModelFile.
  StatusOr<std::pair<store::ModelRecord, std::string>> Export(int number) const;

  // These three return the model that is then active.
  StatusOr<store::ModelRecord> Activate(int number, const Cancelled& cancelled);
  StatusOr<store::ModelRecord> RollBack(const Cancelled& cancelled);
  StatusOr<store::ModelRecord> Import(const Model& model, std::string_view backbone,
                                      const Cancelled& cancelled);

  Status Delete(int number, const Cancelled& cancelled);

  // Adds to `batch` all that stores a model, and returns its description. The model becomes active,
  // unless another was chosen since the run of its `origin` started. Hold `writes` until the batch
  // is written.
  StatusOr<store::ModelRecord> Publish(const Lock& writes, SerializedModel model,
                                       const std::optional<store::ModelOrigin>& origin,
                                       store::Batch& batch) const;

 private:
  // After a user's choice, no run that was started before it makes its model the active one.
  Status SetActivations(const Lock& writes, const std::vector<int>& activations, bool is_choice,
                        store::Batch batch = {});

  Collection& collection_;
  std::timed_mutex loading_;
  std::shared_ptr<const NamedModel> loaded_;
  std::atomic<bool> is_loaded_ = false;
};

}  // namespace bocage::engine
