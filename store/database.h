#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "store/folder_lock.h"

namespace rocksdb {
class DB;
}

namespace bocage::store {

inline constexpr int kFormatVersion = 1;

enum class Access : uint8_t {
  kRead,    // Shares the database with other readers.
  kWrite,   // Shares it with nobody.
  kCreate,  // As kWrite, and creates it if need be.
};

inline Status EndScan() { return absl::OutOfRangeError(""); }

// Changes that happen together or not at all.
class Batch {
 public:
  void Put(std::string key, std::string value) {
    changes_.emplace_back(std::move(key), std::move(value));
  }
  void Delete(std::string key) { changes_.emplace_back(std::move(key), std::nullopt); }

 private:
  friend class Database;
  std::vector<std::pair<std::string, std::optional<std::string>>> changes_;
};

// Ordered keys and values in RocksDB. Safe to use from many threads.
class Database {
 public:
  // Takes a key without the prefix that was asked for. An error ends the scan, and so does
  // EndScan(), which is none.
  using Visitor = std::function<Status(std::string_view key, std::string_view value)>;

  static StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& folder,
                                                  Access access);
  ~Database();

  StatusOr<std::optional<std::string>> Get(std::string_view key) const;
  StatusOr<bool> HasAny(std::string_view prefix) const;
  // In order, from the first key that is not less than `prefix` followed by `from`.
  Status Scan(std::string_view prefix, const Visitor& visit, std::string_view from = {}) const;

  bool writable() const { return access_ != Access::kRead; }

  // Returns once the changes are synced to disk.
  Status Write(const Batch& batch);

  // Hold this from a read to the write that depends on it.
  [[nodiscard]] std::unique_lock<std::mutex> Exclusive() { return std::unique_lock(updating_); }

 private:
  Database(FolderLock lock, std::unique_ptr<rocksdb::DB> db, Access access);
  Status CheckFormat(const std::filesystem::path& folder);

  FolderLock lock_;
  std::unique_ptr<rocksdb::DB> db_;
  Access access_;
  std::mutex updating_;
};

}  // namespace bocage::store
