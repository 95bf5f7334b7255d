#pragma once

#include <filesystem>
#include <memory>

#include "store/batch.h"
#include "store/marker.h"
#include "store/reclaimer.h"
#include "store/room.h"

namespace bocage::store {

// RocksDB opened for writing, and the care of its disk: a write is refused before the disk fills,
// leaves its mark, and has what it deletes reclaimed. Safe to use from many threads.
class Writer {
 public:
  // With no `sync`, writes last only from the next Sync().
  static StatusOr<std::unique_ptr<Writer>> Open(const std::filesystem::path& folder,
                                                const Marks& marks, bool create, bool sync);
  ~Writer();

  rocksdb::DB& db() const { return *db_; }
  Marks marks() const { return marker_.marks(); }
  Reclaimer& reclaimer() const { return *reclaimer_; }

  // `dead_bytes` is what the reclaimer weighed the batch at.
  Status Write(const Batch& batch, uint64_t dead_bytes);
  Status Sync();

 private:
  class Listener;

  Writer(const std::filesystem::path& folder, File marker, const Marks& marks, bool sync);
  Status RequireRoom(const Batch& batch);

  const bool sync_;
  Marker marker_;
  Room room_;
  std::shared_ptr<Listener> listener_;
  std::unique_ptr<rocksdb::DB> db_;
  std::unique_ptr<Reclaimer> reclaimer_;
};

}  // namespace bocage::store
