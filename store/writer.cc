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

void MarkFirstLog(rocksdb::DB& db, WatermarkFile& marker) {
  marker.Raise(&Watermarks::first_log,
               IntProperty(db, rocksdb::DB::Properties::kMinLogNumberToKeep));
}

// Whether it deletes, and stores only the little that goes with that.
bool IsDeletion(const Batch& batch) {
  constexpr size_t kMaxStoredBytes = 1024;
  size_t stored = 0;
  for (const Batch::Change& change : batch.changes()) stored += change.value.size();
  return batch.deletes() && stored <= kMaxStoredBytes;
}

}  // namespace

class Writer::Listener final : public rocksdb::EventListener {
 public:
  explicit Listener(WatermarkFile& marker) : watermarks_(marker) {}

  void OnFlushCompleted(rocksdb::DB* db, const rocksdb::FlushJobInfo& /*flush*/) override {
    MarkFirstLog(*db, watermarks_);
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
    Status resumed = FromRocks(db.Resume());
    if (!resumed.ok()) met_full_disk_ = true;
    return resumed;
  }

 private:
  WatermarkFile& watermarks_;
  std::mutex recovering_;
  std::atomic<bool> met_full_disk_ = false;
};

StatusOr<std::unique_ptr<Writer>> Writer::Open(const std::filesystem::path& folder,
                                               const Watermarks& marks, bool create, bool sync) {
  ASSIGN_OR_RETURN(File marker, File::Open(folder / kMarkerFile, O_WRONLY));
  std::unique_ptr<Writer> writer(new Writer(folder, std::move(marker), marks, sync));
  RETURN_IF_ERROR(writer->disk_.RequireWithReserve(0));
  rocksdb::Options options = RocksOptions();
  options.create_if_missing = create;
  options.listeners.push_back(writer->listener_);
  options.avoid_flush_during_recovery = writer->disk_.FreeBytes() < kMaxRewritingBytes;
  ASSIGN_OR_RETURN(writer->db_, OpenToWrite(options, folder));
  MarkFirstLog(writer->db(), writer->watermarks_);
  writer->reclaimer_ =
      std::make_unique<Reclaimer>(writer->db(), writer->watermarks_, writer->disk_);
  return writer;
}

Writer::Writer(const std::filesystem::path& folder, File marker, const Watermarks& marks, bool sync)
    : sync_(sync),
      watermarks_(std::move(marker), marks),
      disk_(folder),
      listener_(std::make_shared<Listener>(watermarks_)) {}

Writer::~Writer() {
  reclaimer_.reset();
  if (db_ == nullptr) return;
  // Spares every later reader the replay of the log. If it fails, the log still holds everything.
  if (UnflushedBytes(*db_) < disk_.FreeBytes()) db_->Flush({}).PermitUncheckedError();
  disk_.Require(0).IgnoreError();
}

Status Writer::RequireSpace(const Batch& batch) {
  if (IsDeletion(batch)) return disk_.RequireWithReserve(batch.CountBytes());
  // It goes to the log, and from there to another file.
  return disk_.Require(2 * batch.CountBytes() + WorkingBytes(*db_));
}

Status Writer::Write(const Batch& batch, uint64_t dead_bytes) {
  RETURN_IF_ERROR(RequireSpace(batch));
  RETURN_IF_ERROR(listener_->Recover(*db_));
  ASSIGN_OR_RETURN(rocksdb::WriteBatch changes, ToRocks(batch));
  rocksdb::WriteOptions options;
  options.sync = sync_;
  RETURN_IF_ERROR(FromRocks(db_->Write(options, &changes)));
  if (sync_) watermarks_.Raise(&Watermarks::sequence, db_->GetLatestSequenceNumber());
  if (dead_bytes > 0) reclaimer_->Add(dead_bytes);
  return OkStatus();
}

Status Writer::Sync() {
  const uint64_t sequence = db_->GetLatestSequenceNumber();
  RETURN_IF_ERROR(FromRocks(db_->SyncWAL()));
  watermarks_.Raise(&Watermarks::sequence, sequence);
  return OkStatus();
}

}  // namespace bocage::store
