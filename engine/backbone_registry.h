#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

#include "bocage/storage/v1/records.pb.h"
#include "core/backbone/backbone.h"
#include "engine/cancellation.h"
#include "store/batch.h"

namespace bocage::engine {

class Collection;

using storage::v1::BackboneRecord;

// A collection's backbone, and the former ones that its models still use. Thread-safe.
class BackboneRegistry {
 public:
  explicit BackboneRegistry(Collection& collection) : collection_(collection) {}

  // The one that new images and runs get, or null if the collection has none.
  StatusOr<BackbonePointer> Current();
  // Any that is stored.
  StatusOr<BackbonePointer> Load(const std::string& digest) const;
  bool IsLoaded() const { return is_loaded_; }
  void Unload();

  // A model that is refused changes nothing.
  StatusOr<BackboneRecord> Set(std::string_view model, std::string_view preprocessor_config,
                               const std::string& title, const Cancelled& cancelled);
  // Models keep theirs. Fails with NOT_FOUND if there is none.
  Status Remove(const Cancelled& cancelled);

  // Tries out an untrusted package.
  struct Accepted {
    BackbonePointer backbone;
    BackboneRecord record;
  };
  static StatusOr<Accepted> Accept(std::string_view package);
  // Adds to `batch` what stores a package, unless it is stored already.
  void Stage(const Lock& writes, const BackboneRecord& record, std::string_view package,
             store::Batch& batch) const;

 private:
  Status Replace(const Lock& writes, const BackboneRecord* record, store::Batch batch);
  void Keep(BackbonePointer backbone);

  Collection& collection_;
  std::mutex loading_;
  BackbonePointer current_;
  std::atomic<bool> is_loaded_ = false;
};

}  // namespace bocage::engine
