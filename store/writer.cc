#include "store/writer.h"

#include <fcntl.h>
#include <rocksdb/listener.h>
#include <rocksdb/write_batch.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "store/folder.h"
#include "store/rocks.h"

namespace bocage::store {
namespace {

void MarkFirstLog(rocksdb::DB& db, Marker& marker) {
  marker.Raise(&Marks::first_log, Measure(db, rocksdb::DB::Properties::kMinLogNumberToKeep));
}

// Whether it deletes, and stores only the little that goes with that.
bool IsDeletion(const Batch& batch) {
  constexpr size_t kMostStoredBytes = 1024;
  size_t stored = 0;
  for (const Batch::Change& change : batch.changes()) stored += change.value.size();
  return batch.deletes() && stored <= kMostStoredBytes;
}

StatusOr<rocksdb::WriteBatch> ToRocks(const Batch& batch) {
  rocksdb::WriteBatch changes;
  for (const auto& [action, key, value] : batch.changes()) {
    if (action == Batch::Action::kDeletePrefix) {
      RETURN_IF_ERROR(Convert(changes.DeleteRange(key, EndOfPrefix(key))));
    } else {
      RETURN_IF_ERROR(
          Convert(action == Batch::Action::kPut ? changes.Put(key, value) : changes.Delete(key)));
    }
  }
  return changes;
}

}  // namespace

class Writer::Listener final : public rocksdb::EventListener {
 public:
  explicit Listener(Marker& marker) : marker_(marker) {}

  void OnFlushCompleted(rocksdb::DB* db, const rocksdb::FlushJobInfo& /*flush*/) override {
    MarkFirstLog(*db, marker_);
  }

  // RocksDB's own recovery looks every five seconds, and waits for 64 MB.
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status error,
                            bool* automatic) override {
    if (!error.IsNoSpace()) return;
    *automatic = false;
    met_full_disk_ = true;
  }

  Status Recover(rocksdb::DB& db) {
    const std::lock_guard lock(recovering_);
    if (!met_full_disk_.exchange(false)) return OkStatus();
    Status resumed = Convert(db.Resume());
    if (!resumed.ok()) met_full_disk_ = true;
    return resumed;
  }

 private:
  Marker& marker_;
  std::mutex recovering_;
  std::atomic<bool> met_full_disk_ = false;
};

StatusOr<std::unique_ptr<Writer>> Writer::Open(const std::filesystem::path& folder,
                                               const Marks& marks, bool create, bool sync) {
  ASSIGN_OR_RETURN(File marker, File::Open(folder / kMarkerFile, O_WRONLY));
  std::unique_ptr<Writer> writer(new Writer(folder, std::move(marker), marks, sync));
  RETURN_IF_ERROR(writer->room_.RequireWithReserve(0));
  rocksdb::Options options = RocksOptions();
  options.create_if_missing = create;
  options.listeners.push_back(writer->listener_);
  options.avoid_flush_during_recovery = writer->room_.FreeBytes() < kMostRewritingBytes;
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(Convert(rocksdb::DB::Open(options, folder, &db)));
  writer->db_.reset(db);
  MarkFirstLog(*db, writer->marker_);
  writer->reclaimer_ = std::make_unique<Reclaimer>(*db, writer->marker_, writer->room_);
  return writer;
}

Writer::Writer(const std::filesystem::path& folder, File marker, const Marks& marks, bool sync)
    : sync_(sync),
      marker_(std::move(marker), marks),
      room_(folder),
      listener_(std::make_shared<Listener>(marker_)) {}

Writer::~Writer() {
  reclaimer_.reset();
  if (db_ == nullptr) return;
  // Spares every later reader the replay of the log. If it fails, the log still holds everything.
  if (UnflushedBytes(*db_) < room_.FreeBytes()) db_->Flush({}).PermitUncheckedError();
  room_.Require(0).IgnoreError();
}

Status Writer::RequireRoom(const Batch& batch) {
  if (IsDeletion(batch)) return room_.RequireWithReserve(batch.CountBytes());
  // It goes to the log, and from there to another file.
  return room_.Require(2 * batch.CountBytes() + WorkingBytes(*db_));
}

Status Writer::Write(const Batch& batch, uint64_t dead_bytes) {
  RETURN_IF_ERROR(RequireRoom(batch));
  RETURN_IF_ERROR(listener_->Recover(*db_));
  ASSIGN_OR_RETURN(rocksdb::WriteBatch changes, ToRocks(batch));
  rocksdb::WriteOptions options;
  options.sync = sync_;
  RETURN_IF_ERROR(Convert(db_->Write(options, &changes)));
  if (sync_) marker_.Raise(&Marks::sequence, db_->GetLatestSequenceNumber());
  if (dead_bytes > 0) reclaimer_->Add(dead_bytes);
  return OkStatus();
}

Status Writer::Sync() {
  const uint64_t sequence = db_->GetLatestSequenceNumber();
  RETURN_IF_ERROR(Convert(db_->SyncWAL()));
  marker_.Raise(&Marks::sequence, sequence);
  return OkStatus();
}

}  // namespace bocage::store
