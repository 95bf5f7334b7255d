#include "store/database.h"

#include <absl/strings/numbers.h>
#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <algorithm>
#include <fstream>

#include "store/keys.h"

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

Status Convert(const rocksdb::Status& status) {
  if (status.ok()) return OkStatus();
  if (status.IsNoSpace()) return Error(Code::kResourceExhausted, "the database's disk is full");
  if (status.IsCorruption()) {
    return Error(Code::kDataLoss, "the database is damaged: {}", status.ToString());
  }
  return Error(Code::kInternal, "the database failed: {}", status.ToString());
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
    if (access != Access::kCreate) {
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
    : lock_(std::move(lock)), db_(std::move(db)), access_(access) {}

Database::~Database() {
  // Spares every later reader the replay of the log. If it fails, the log still holds everything.
  if (writable()) db_->Flush({}).PermitUncheckedError();
}

Status Database::CheckFormat(const fs::path& folder) {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, Get(kFormatKey));
  if (!stored) {
    if (!writable()) return OkStatus();
    Batch batch;
    batch.Put(std::string(kFormatKey), std::to_string(kFormatVersion));
    return Write(batch);
  }
  if (int version = 0; absl::SimpleAtoi(*stored, &version) && version <= kFormatVersion) {
    return OkStatus();
  }
  return Error(Code::kFailedPrecondition,
               "the database {} has format version {}, and this Bocage reads up to version {}; "
               "upgrade Bocage",
               folder.string(), *stored, kFormatVersion);
}

StatusOr<std::optional<std::string>> Database::Get(std::string_view key) const {
  std::string value;
  const rocksdb::Status status = db_->Get({}, key, &value);
  if (status.IsNotFound()) return std::nullopt;
  RETURN_IF_ERROR(Convert(status));
  return value;
}

StatusOr<bool> Database::HasAny(std::string_view prefix) const {
  bool found = false;
  RETURN_IF_ERROR(Scan(prefix, [&](auto, auto) {
    found = true;
    return EndScan();
  }));
  return found;
}

Status Database::Scan(std::string_view prefix, const Visitor& visit, std::string_view from) const {
  // Without a bound, the iterator would load the next key's value, which may be a whole model.
  std::string end(prefix);
  while (end.back() == '\xff') end.pop_back();
  ++end.back();
  const rocksdb::Slice bound(end);
  rocksdb::ReadOptions options;
  options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> entry(db_->NewIterator(options));
  for (entry->Seek(std::string(prefix).append(from)); entry->Valid(); entry->Next()) {
    Status visited =
        visit(entry->key().ToStringView().substr(prefix.size()), entry->value().ToStringView());
    if (visited == EndScan()) break;
    if (!visited.ok()) return visited;
  }
  return Convert(entry->status());
}

Status Database::Write(const Batch& batch) {
  if (batch.changes_.empty()) return OkStatus();
  rocksdb::WriteBatch changes;
  for (const auto& [key, value] : batch.changes_) {
    RETURN_IF_ERROR(Convert(value ? changes.Put(key, *value) : changes.Delete(key)));
  }
  rocksdb::WriteOptions options;
  options.sync = true;
  return Convert(db_->Write(options, &changes));
}

}  // namespace bocage::store
