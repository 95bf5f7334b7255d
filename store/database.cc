#include "store/database.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <rocksdb/env.h>
#include <sys/file.h>

#include <random>

#include "core/base/bytes.h"
#include "store/keys.h"
#include "store/rocks.h"
#include "store/writer.h"

namespace bocage::store {
namespace {

namespace fs = std::filesystem;

bool Creates(Access access) { return access == Access::kCreate || access == Access::kCopy; }

Status CheckUsable(const fs::path& folder, FolderState state, Access access) {
  if (state == FolderState::kHalfRestored) {
    return Error(reason::kRestoreUnfinished, "a restore into {} has not finished", folder.string());
  }
  if (state == FolderState::kDatabase) return OkStatus();
  if (Creates(access)) {
    return state == FolderState::kForeign ? ForeignFolderError(folder) : OkStatus();
  }
  return Error(reason::kNoDatabase, "there is no database at {}", folder.string());
}

Status CheckFormat(const View& database, const fs::path& folder) {
  ASSIGN_OR_RETURN(const std::optional<std::string> stored, database.Get(kFormatKey));
  if (!stored) {
    ASSIGN_OR_RETURN(const bool used, database.HasAny(""));
    if (!used) return OkStatus();
  }
  int version = 0;
  if (!stored || !absl::SimpleAtoi(*stored, &version) || version < 1) {
    return Error(reason::kDatabaseDamaged, "{} has data but no format version", folder.string());
  }
  if (version <= kFormatVersion) return OkStatus();
  return Error(Code::kFailedPrecondition,
               "the database {} has format version {}, and this Bocage reads up to version {}; "
               "upgrade Bocage",
               folder.string(), version, kFormatVersion);
}

// A reader that briefly reopens to write holds this lock exclusively, so that other processes wait
// for it instead of failing with DATABASE_LOCKED.
StatusOr<File> LockMarkerFile(const fs::path& folder, int how) {
  ASSIGN_OR_RETURN(File gate, File::Open(folder / kMarkerFile, how == LOCK_EX ? O_RDWR : O_RDONLY));
  if (TEMP_FAILURE_RETRY(flock(gate.descriptor(), how)) != 0) return FileError("lock", folder);
  return gate;
}

}  // namespace

StatusOr<std::unique_ptr<Database>> Database::Open(const fs::path& folder, Access access) {
  if (access == Access::kInMemory) return CreateInMemory();
  ASSIGN_OR_RETURN(const FolderState state, InspectFolder(folder));
  RETURN_IF_ERROR(CheckUsable(folder, state, access));
  if (state == FolderState::kVacant) RETURN_IF_ERROR(CreateFolders(folder));
  if (state != FolderState::kDatabase) return Load(folder, access);
  ASSIGN_OR_RETURN(const File gate, LockMarkerFile(folder, LOCK_SH));
  return Load(folder, access);
}

StatusOr<std::unique_ptr<Database>> Database::Load(const fs::path& folder, Access access) {
  ASSIGN_OR_RETURN(FolderLock lock, FolderLock::Take(folder, access != Access::kRead));
  ASSIGN_OR_RETURN(const FolderState state, InspectFolder(folder));
  RETURN_IF_ERROR(CheckUsable(folder, state, access));
  const bool is_new = state != FolderState::kDatabase;
  if (is_new) {
    RETURN_IF_ERROR(CreateEmptyFile(folder / kMarkerFile));
    // Whoever made the folder may not have synced it. Its parent need not be ours to read.
    SyncFolder(folder / "..").IgnoreError();
  }
  ASSIGN_OR_RETURN(const Watermarks marks, WatermarkFile::Read(folder));

  // A writer reads first too: opening to write would delete what a damaged manifest fails to list.
  std::unique_ptr<rocksdb::DB> reader;
  if (!is_new) {
    ASSIGN_OR_RETURN(reader, OpenToRead(folder, marks));
    RETURN_IF_ERROR(CheckFormat(View(*reader), folder));
  }
  std::unique_ptr<Writer> writer;
  if (access != Access::kRead) {
    reader.reset();
    std::error_code ignored;
    fs::remove_all(folder / kRestoringFolder, ignored);
    // A replica need not sync, as the coordinator resends any writes that it loses.
    ASSIGN_OR_RETURN(writer, Writer::Open(folder, marks, is_new, access != Access::kCopy));
  }
  std::unique_ptr<Database> database(
      new Database(folder, std::move(lock), std::move(reader), std::move(writer), access));
  // Each format so far reads the ones before as they are, so an upgrade only raises the number.
  ASSIGN_OR_RETURN(const std::optional<std::string> format, database->Get(kFormatKey));
  if (format != std::to_string(kFormatVersion) && database->writable()) {
    Batch batch;
    batch.Put(std::string(kFormatKey), std::to_string(kFormatVersion));
    RETURN_IF_ERROR(database->Write(std::move(batch)));
  }
  return database;
}

StatusOr<std::unique_ptr<Database>> Database::CreateInMemory() {
  std::unique_ptr<rocksdb::Env> memory(rocksdb::NewMemEnv(rocksdb::Env::Default()));
  ASSIGN_OR_RETURN(auto db, OpenInMemory(*memory));
  std::unique_ptr<Database> database(
      new Database({}, std::nullopt, std::move(db), nullptr, Access::kInMemory));
  database->memory_ = std::move(memory);
  return database;
}

Database::Database(fs::path folder, std::optional<FolderLock> lock,
                   std::unique_ptr<rocksdb::DB> reader, std::unique_ptr<Writer> writer,
                   Access access)
    : View(writer != nullptr ? writer->db() : *reader),
      folder_(std::move(folder)),
      lock_(std::move(lock)),
      reader_(std::move(reader)),
      writer_(std::move(writer)),
      access_(access) {}

Database::~Database() {
  if (writer_ != nullptr && writable() && replication_log_ == nullptr)
    writer_->reclaimer().Finish();
  if (!deferred_.empty()) WriteDeferred().IgnoreError();
}

Status Database::Write(Batch batch) {
  if (batch.changes().empty()) return OkStatus();
  // A copy's writes bring their position with them.
  if (!writable() || memory_ != nullptr) return WriteUnreplicated(batch);
  const uint64_t dead_bytes = writer_->reclaimer().EstimateDeadBytes(batch);
  const std::lock_guard lock(writing_);
  ASSIGN_OR_RETURN(Position next, ReadPosition());
  std::random_device entropy;
  next = {next.sequence + 1, std::uniform_int_distribution<uint64_t>()(entropy)};
  ByteWriter position;
  position.Put(next.sequence);
  position.Put(next.nonce);
  batch.Put(std::string(kPositionKey), std::move(position).Take());
  RETURN_IF_ERROR(writer_->Write(batch, dead_bytes));
  if (replication_log_ != nullptr) replication_log_->Append(std::move(batch), next);
  return OkStatus();
}

Status Database::WriteUnreplicated(const Batch& batch) {
  if (memory_ != nullptr) return WriteWithoutLog(*reader_, batch);
  if (writer_ == nullptr) return Error(Code::kFailedPrecondition, "the database is read-only");
  return writer_->Write(batch, writer_->reclaimer().EstimateDeadBytes(batch));
}

void Database::WriteIfPossible(Batch batch) {
  if (writable()) return Write(std::move(batch)).IgnoreError();
  const std::lock_guard lock(writing_);
  if (access_ == Access::kRead) deferred_.push_back(std::move(batch));
}

Status Database::WriteDeferred() {
  ASSIGN_OR_RETURN(const Position read_at, ReadPosition());
  ASSIGN_OR_RETURN(const File gate, LockMarkerFile(folder_, LOCK_EX));
  reader_.reset();
  lock_.reset();
  ASSIGN_OR_RETURN(const auto database, Load(folder_, Access::kWrite));
  ASSIGN_OR_RETURN(const Position now, database->position());
  if (now != read_at) return OkStatus();
  for (Batch& batch : deferred_) RETURN_IF_ERROR(database->Write(std::move(batch)));
  return OkStatus();
}

Status Database::Sync() { return writer_ == nullptr ? OkStatus() : writer_->Sync(); }

Status Database::VerifyFiles() const {
  if (writer_ == nullptr) return FromRocks(reader_->VerifyFileChecksums({}));
  rocksdb::DB& db = writer_->db();
  RETURN_IF_ERROR(FromRocks(db.DisableFileDeletions()));
  const absl::Cleanup enable = [&] {
#if ROCKSDB_MAJOR >= 9
    db.EnableFileDeletions().PermitUncheckedError();
#else
    db.EnableFileDeletions(/*force=*/false).PermitUncheckedError();
#endif
  };
  // As the next process will find them: a writer never reads its log or manifest again.
  ASSIGN_OR_RETURN(const auto reader, OpenToRead(folder_, writer_->marks()));
  return FromRocks(reader->VerifyFileChecksums({}));
}

StatusOr<Position> Database::position() const {
  const std::lock_guard lock(writing_);
  return ReadPosition();
}

StatusOr<Position> Database::ReadPosition() const {
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, Get(kPositionKey));
  Position position;
  if (!bytes) return position;
  if (bytes->size() != sizeof position) {
    return Error(reason::kDatabaseDamaged, "its position cannot be read");
  }
  bytes->copy(reinterpret_cast<char*>(&position), sizeof position);
  return position;
}

StatusOr<ReplicationLog*> Database::StartReplicationLog(size_t max_bytes) {
  ASSIGN_OR_RETURN(const Position start, position());
  replication_log_ = std::make_unique<ReplicationLog>(start, max_bytes);
  // Resumes any reclaiming that the last process left unfinished.
  if (writer_ != nullptr && writable()) writer_->reclaimer().Add(0);
  return replication_log_.get();
}

}  // namespace bocage::store
