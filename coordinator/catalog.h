#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "bocage/v1/common.pb.h"
#include "core/forest/model.h"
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

  // Adds to `batch` all that stores a model and makes it active, and completes its description.
  // Hold the database's Exclusive() until the batch is written.
  StatusOr<v1::Model> Publish(const std::string& collection, const Model& model,
                              v1::Model description, store::Batch& batch) const;

 private:
  store::Database& database_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const NamedModel>> loaded_;
};

}  // namespace bocage::coordinator
