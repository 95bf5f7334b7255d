#include "store/database.h"

#include <absl/strings/numbers.h>
#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "core/base/bytes.h"
#include "store/keys.h"
#include "store/rocks.h"

namespace bocage::store {
namespace {

namespace fs = std::filesystem;

// Claims a folder before RocksDB, which deletes files whose names look like its own, is let in.
constexpr std::string_view kMarkerFile = "BOCAGE";

// RocksDB's own log writer aborts the process when the disk is full.
class SilentLogger final : public rocksdb::Logger {
 public:
  using rocksdb::Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::Options DatabaseOptions() {
  rocksdb::Options options;
  options.create_if_missing = true;
  options.info_log = std::make_shared<SilentLogger>();
  // The default mode drops everything after a damaged record without a word.
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.compression = rocksdb::kLZ4Compression;
  // Pictures and models stay out of compactions.
  options.enable_blob_files = true;
  options.min_blob_size = 4096;
  options.enable_blob_garbage_collection = true;
  // With no bound, a read-only open may pick an engine that takes every blob for missing.
  options.max_open_files = 512;
  options.max_file_opening_threads = 1;
  return options;
}

Status Claim(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  const auto is_foreign = [](const fs::path& entry) { return entry.filename() != "lost+found"; };
  if (!error && std::any_of(fs::directory_iterator(folder, error), {}, is_foreign)) {
    return Error(
        Code::kFailedPrecondition,
        "{} holds other files and is not a Bocage database; give --db a new or empty folder",
        folder.string());
  }
  if (error || !std::ofstream(folder / kMarkerFile)) {
    return Error(Code::kFailedPrecondition, "cannot create the database {}: {}", folder.string(),
                 error ? error.message() : "the folder is not writable");
  }
  return OkStatus();
}

}  // namespace

StatusOr<std::unique_ptr<Database>> Database::Open(const fs::path& folder, Access access) {
  if (std::error_code error; !fs::exists(folder / kMarkerFile, error) && !error) {
    if (access == Access::kRead || access == Access::kWrite) {
      return Error(Code::kFailedPrecondition,
                   "there is no database at {}; make one with `bocage train DIR` or `bocage add "
                   "PATH`, or point --db at yours",
                   folder.string());
    }
    RETURN_IF_ERROR(Claim(folder));
  }
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Take(folder, access != Access::kRead));
  rocksdb::DB* db = nullptr;
  RETURN_IF_ERROR(Convert(access != Access::kRead
                              ? rocksdb::DB::Open(DatabaseOptions(), folder, &db)
                              : rocksdb::DB::OpenForReadOnly(DatabaseOptions(), folder, &db)));
  std::unique_ptr<Database> database(
      new Database(std::move(lock), std::unique_ptr<rocksdb::DB>(db), access));
  RETURN_IF_ERROR(database->CheckFormat(folder));
  return database;
}

Database::Database(FolderLock lock, std::unique_ptr<rocksdb::DB> db, Access access)
    : View(*db), lock_(std::move(lock)), rocks_(std::move(db)), access_(access) {}

Database::~Database() {
  // Spares every later reader the replay of the log. If it fails, the log still holds everything.
  if (access_ != Access::kRead) rocks_->Flush({}).PermitUncheckedError();
}

Status Database::CheckFormat(const fs::path& folder) {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, Get(kFormatKey));
  if (!stored) {
    if (!writable()) return OkStatus();
    Batch batch;
    batch.Put(std::string(kFormatKey), std::to_string(kFormatVersion));
    return Write(std::move(batch));
  }
  if (int version = 0; absl::SimpleAtoi(*stored, &version) && version <= kFormatVersion) {
    return OkStatus();
  }
  return Error(Code::kFailedPrecondition,
               "the database {} has format version {}, and this Bocage reads up to version {}; "
               "upgrade Bocage",
               folder.string(), *stored, kFormatVersion);
}

Status Database::Write(Batch batch) {
  if (batch.changes().empty()) return OkStatus();
  const std::lock_guard lock(writing_);
  // A copy's writes bring their position with them.
  if (access_ == Access::kCopy) return WriteUnfollowed(batch);
  ASSIGN_OR_RETURN(Position next, ReadPosition());
  std::random_device entropy;
  next = {next.sequence + 1, std::uniform_int_distribution<uint64_t>()(entropy)};
  ByteWriter position;
  position.Put(next.sequence);
  position.Put(next.stamp);
  batch.Put(std::string(kPositionKey), std::move(position).Take());
  RETURN_IF_ERROR(WriteUnfollowed(batch));
  if (backlog_ != nullptr) backlog_->Append(std::move(batch), next);
  return OkStatus();
}

Status Database::WriteUnfollowed(const Batch& batch) {
  rocksdb::WriteBatch changes;
  for (const auto& [action, key, value] : batch.changes()) {
    if (action == Batch::Action::kDeletePrefix) {
      RETURN_IF_ERROR(Convert(changes.DeleteRange(key, EndOfPrefix(key))));
    } else {
      RETURN_IF_ERROR(
          Convert(action == Batch::Action::kPut ? changes.Put(key, value) : changes.Delete(key)));
    }
  }
  rocksdb::WriteOptions options;
  // What a copy loses from its end, it is sent again.
  options.sync = access_ != Access::kCopy;
  return Convert(rocks_->Write(options, &changes));
}

Status Database::Sync() { return Convert(rocks_->SyncWAL()); }

StatusOr<Position> Database::position() const {
  const std::lock_guard lock(writing_);
  return ReadPosition();
}

StatusOr<Position> Database::ReadPosition() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, Get(kPositionKey));
  if (!bytes) return Position();
  ByteReader reader(*bytes);
  const Position position{reader.Get<uint64_t>(), reader.Get<uint64_t>()};
  RETURN_IF_ERROR(reader.Finish("database's position"));
  return position;
}

StatusOr<Backlog*> Database::StartBacklog(size_t most_bytes) {
  ASSIGN_OR_RETURN(const Position start, position());
  backlog_ = std::make_unique<Backlog>(start, most_bytes);
  return backlog_.get();
}

std::unique_lock<std::mutex> Database::Exclusive(const std::string& collection) {
  std::unique_lock finding(finding_exclusive_);
  std::mutex& exclusive = exclusives_[collection];
  finding.unlock();
  return std::unique_lock(exclusive);
}

}  // namespace bocage::store
