#include "store/restore.h"

#include <vector>

#include "store/backup.h"
#include "store/database.h"
#include "store/files.h"
#include "store/folder.h"
#include "store/rocks.h"

namespace bocage::store {
namespace {

namespace fs = std::filesystem;

Status RemoveAll(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  return error ? FileError("delete", path, error) : OkStatus();
}

// The position comes with the other keys. A replica that stands there has this very history, and
// any other is sent a new copy, as each later write draws a new stamp.
Status Build(const fs::path& backup, const fs::path& staging) {
  RETURN_IF_ERROR(RemoveAll(staging));
  ASSIGN_OR_RETURN(const auto database, Database::Open(staging, Access::kCopy));
  RETURN_IF_ERROR(
      ReadBackup(backup, [&](Batch batch) { return database->Write(std::move(batch)); }));
  return database->Sync();
}

// File by file, as the folder itself may be a mount point.
Status Replace(const fs::path& folder, const fs::path& staging) {
  RETURN_IF_ERROR(Convert(rocksdb::DestroyDB(folder, RocksOptions())));
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(staging), {})) {
    std::error_code error;
    fs::rename(file, folder / file.filename(), error);
    if (error) return FileError("move", file, error);
  }
  RETURN_IF_ERROR(RemoveAll(staging));
  RETURN_IF_ERROR(SyncFolder(folder));
  RETURN_IF_ERROR(RemoveAll(folder / kReplacingFile));
  return SyncFolder(folder);
}

}  // namespace

Status Restore(const fs::path& backup, const fs::path& folder, bool overwrite) {
  const bool existed = Exists(folder);
  RETURN_IF_ERROR(CreateFolders(folder));
  ASSIGN_OR_RETURN(const FolderLock lock, FolderLock::Take(folder, /*exclusive=*/true));
  ASSIGN_OR_RETURN(const FolderState state, Survey(folder));
  if (state == FolderState::kForeign) return ForeignFolderError(folder);
  if (state == FolderState::kDatabase && !overwrite) {
    return Error(Code::kAlreadyExists,
                 "{} holds a database; give --db a new folder, or add --overwrite to replace it",
                 folder.string());
  }
  const fs::path staging = folder / kRestoringFolder;
  // An empty database must not take the place of a restore that was stopped.
  if (state != FolderState::kDatabase) RETURN_IF_ERROR(CreateEmptyFile(folder / kReplacingFile));
  Status built = Build(backup, staging);
  if (built.ok()) built = Database::Open(staging, Access::kRead).status();
  if (!built.ok()) {
    std::error_code ignored;
    fs::remove_all(staging, ignored);
    if (state != FolderState::kHalfRestored) fs::remove(folder / kReplacingFile, ignored);
    if (!existed) fs::remove(folder, ignored);
    return built;
  }
  RETURN_IF_ERROR(CreateEmptyFile(folder / kReplacingFile));
  return Replace(folder, staging);
}

}  // namespace bocage::store
