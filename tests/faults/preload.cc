// Makes one folder a disk of its own, which can fill up and remembers what was synced.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "tests/faults/disk_layout.h"

namespace {

namespace fs = std::filesystem;
using bocage::test::DiskLayout;
using bocage::test::DiskSettings;

// NOLINTNEXTLINE(concurrency-mt-unsafe): Bocage sets no variable.
DiskLayout Layout() { return {std::getenv(bocage::test::kDiskVariable)}; }

template <typename Function>
Function* Real(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool IsOnDisk(const fs::path& path) { return path.string().starts_with(Layout().disk().string()); }

std::optional<fs::path> PathOnDisk(int descriptor) {
  struct stat state{};
  if (fstat(descriptor, &state) != 0 || state.st_nlink == 0 ||
      (!S_ISREG(state.st_mode) && !S_ISDIR(state.st_mode))) {
    return std::nullopt;
  }
  std::error_code error;
  const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), error);
  return IsOnDisk(path) ? std::optional(path) : std::nullopt;
}

DiskSettings Settings() {
  DiskSettings settings;
  std::ifstream(Layout().settings()) >> settings.capacity >> settings.hides_capacity >>
      settings.fatal_sync >> settings.signal;
  return settings;
}

size_t FreeBytes() { return std::max<int64_t>(0, Settings().capacity - Layout().UsedBytes()); }

int Sync(int descriptor) {
  const std::optional<fs::path> path = PathOnDisk(descriptor);
  if (!path) return 0;
  static std::mutex mutex;
  static int count = 0;
  const std::lock_guard lock(mutex);
  std::ofstream(Layout().sync_count()) << ++count;
  if (const DiskSettings settings = Settings(); count == settings.fatal_sync) {
    kill(getpid(), settings.signal);
    while (true) pause();
  }
  Layout().KeepAsSynced(*path);
  return 0;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" {

int fsync(int descriptor) { return Sync(descriptor); }
int fdatasync(int descriptor) { return Sync(descriptor); }

ssize_t write(int descriptor, const void* bytes, size_t count) {
  if (count > 0 && PathOnDisk(descriptor)) {
    count = std::min(count, FreeBytes());
    if (count == 0) {
      errno = ENOSPC;
      return -1;
    }
  }
  static auto* const real = Real(write, "write");
  return real(descriptor, bytes, count);
}

int posix_fallocate(int descriptor, off_t offset, off_t count) {
  if (PathOnDisk(descriptor) && static_cast<size_t>(count) > FreeBytes()) return ENOSPC;
  return Real(posix_fallocate, "posix_fallocate")(descriptor, offset, count);
}

int statvfs(const char* path, struct statvfs* state) noexcept {
  const int result = Real(statvfs, "statvfs")(path, state);
  if (result == 0 && IsOnDisk(path) && !Settings().hides_capacity) {
    state->f_bavail = state->f_bfree = FreeBytes() / state->f_frsize;
  }
  return result;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
