#include "store/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace bocage::store {

StatusOr<FolderLock> FolderLock::Take(const std::filesystem::path& folder, bool exclusive) {
  FolderLock lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock.descriptor_ >= 0 &&
      flock(lock.descriptor_, (exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) == 0) {
    return lock;
  }
  if (errno == EWOULDBLOCK) {
    return Error(Code::kFailedPrecondition,
                 "the database {} is locked by another Bocage process; wait for it to end or, if "
                 "it is a server, use --server HOST:PORT in place of --db",
                 folder.string());
  }
  return Error(Code::kFailedPrecondition, "cannot open the database {}: {}", folder.string(),
               std::generic_category().message(errno));
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace bocage::store
