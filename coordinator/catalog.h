#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bocage/v1/models.pb.h"
#include "core/forest/model.h"
#include "rpc/names.h"
#include "store/database.h"

namespace bocage::coordinator {

struct NamedModel {
  std::string name;
  Model model;
};

// The models of every collection. Safe to use from many threads.
class Catalog {
 public:
  explicit Catalog(store::Database& database) : database_(database) {}

  // A request holds on to the result, and so is answered by one model whatever happens meanwhile.
  StatusOr<std::shared_ptr<const NamedModel>> Active(const std::string& collection);

  StatusOr<rpc::Numbered> ActiveId(const std::string& collection) const;
  StatusOr<std::map<int, v1::Model>> List(const std::string& collection) const;
  StatusOr<v1::Model> Describe(const rpc::Numbered& id) const;
  StatusOr<v1::ExportModelResponse> Export(const rpc::Numbered& id) const;

  // These three return the model that is then active.
  StatusOr<v1::Model> Activate(const rpc::Numbered& id);
  StatusOr<v1::Model> RollBack(const std::string& collection);
  StatusOr<v1::Model> Import(const std::string& collection, std::string_view bytes);

  Status Delete(const rpc::Numbered& id);

  // Adds to `batch` all that stores a model, and completes its description. The model becomes
  // active, unless it is of a `run` that a later choice of model has overtaken. Hold the database's
  // Exclusive() until the batch is written.
  StatusOr<v1::Model> Publish(const std::string& collection, const Model& model,
                              std::optional<int> run, v1::Model description,
                              store::Batch& batch) const;

 private:
  Status SetActivations(const std::string& collection, const std::vector<int>& activations,
                        store::Batch batch = {});
  StatusOr<std::vector<int>> Activations(const std::string& collection) const;

  store::Database& database_;
  // Held while a model loads, and taken before the database's Exclusive().
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const NamedModel>> loaded_;
};

}  // namespace bocage::coordinator
