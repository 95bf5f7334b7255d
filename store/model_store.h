#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "bocage/v1/common.pb.h"
#include "store/database.h"

namespace bocage::store {

using storage::v1::ModelOrigin;

// A collection's models, by number: a description and the bytes of each.
class ModelStore {
 public:
  ModelStore(const View& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<std::optional<v1::Model>> Find(int number) const;
  StatusOr<std::map<int, v1::Model>> List() const;
  StatusOr<std::string> GetBytes(int number) const;
  // An imported model has none.
  StatusOr<std::optional<ModelOrigin>> FindOrigin(int number) const;

  void Put(int number, const v1::Model& description, std::string bytes, Batch& batch) const;
  void PutOrigin(int number, const ModelOrigin& origin, Batch& batch) const;
  Status Delete(int number, Batch& batch) const;

 private:
  const View& database_;
  std::string collection_;
};

}  // namespace bocage::store
