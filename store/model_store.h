#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "bocage/v1/common.pb.h"
#include "store/database.h"

namespace bocage::store {

// A collection's models, by number: a description and the bytes of each.
class ModelStore {
 public:
  ModelStore(const Database& database, std::string_view collection)
      : database_(database), collection_(collection) {}

  StatusOr<std::optional<v1::Model>> Find(int number) const;
  StatusOr<std::map<int, v1::Model>> List() const;
  StatusOr<std::string> GetBytes(int number) const;

  void Put(int number, const v1::Model& description, std::string bytes, Batch& batch) const;
  void Delete(int number, Batch& batch) const;

 private:
  const Database& database_;
  std::string collection_;
};

}  // namespace bocage::store
