#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "store/batch.h"
#include "store/folder.h"
#include "store/replication_log.h"
#include "store/view.h"

namespace rocksdb {
class Env;
}

namespace bocage::store {

inline constexpr int kFormatVersion = 2;

enum class Access : uint8_t {
  kRead,    // Shares the database with other readers.
  kWrite,   // Shares it with nobody.
  kCreate,  // As kWrite, and creates it if need be.
  kCopy,  // As kCreate, for a copy that takes another database's writes and makes none of its own.
  kInMemory,  // A new database that has no folder, and ends with its object.
};

class Writer;

// Ordered keys and values in RocksDB. Safe to use from many threads.
class Database : public View {
 public:
  // Refuses one that has lost writes, and leaves its files as they are.
  static StatusOr<std::unique_ptr<Database>> Open(const std::filesystem::path& folder,
                                                  Access access);
  // Waits for deleted data's disk space to be reclaimed, except in a server.
  ~Database();

  // Whether this process may make changes of its own.
  bool writable() const { return access_ != Access::kRead && access_ != Access::kCopy; }

  // Returns once the changes are synced to disk.
  Status Write(Batch batch);

  // The same, for data that replicas do not need. Concurrent writes share one sync.
  Status WriteUnreplicated(const Batch& batch);

  // Best effort, for data that can be recomputed. A read-only database writes it on closing, if no
  // other process has the folder open.
  void WriteIfPossible(Batch batch);

  // For a copy, whose writes are not synced by themselves.
  Status Sync();

  // Reads every file from the disk, and fails at the first that is damaged.
  Status VerifyFiles() const;

  // Every write that can be read is at or before this.
  StatusOr<Position> position() const;

  // Logs every later write for replicas. Call it before other threads use the database.
  StatusOr<ReplicationLog*> StartReplicationLog(size_t max_bytes);

 private:
  // Only one of `reader` and `writer` is given. In memory, `reader` takes the writes too.
  Database(std::filesystem::path folder, std::optional<FolderLock> lock,
           std::unique_ptr<rocksdb::DB> reader, std::unique_ptr<Writer> writer, Access access);
  static StatusOr<std::unique_ptr<Database>> Load(const std::filesystem::path& folder,
                                                  Access access);
  static StatusOr<std::unique_ptr<Database>> CreateInMemory();
  StatusOr<Position> ReadPosition() const;
  Status WriteDeferred();

  const std::filesystem::path folder_;
  std::optional<FolderLock> lock_;
  std::unique_ptr<rocksdb::Env> memory_;
  std::unique_ptr<rocksdb::DB> reader_;
  std::unique_ptr<Writer> writer_;
  const Access access_;

  mutable std::mutex writing_;
  std::unique_ptr<ReplicationLog> replication_log_;
  std::vector<Batch> deferred_;
};

}  // namespace bocage::store
