// What a test's FaultyDisk and the library that it preloads share.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <string>

namespace bocage::test {

inline constexpr const char* kDiskVariable = "FAULTY_DISK_HOME";

struct DiskSettings {
  int64_t capacity = int64_t{1} << 40;
  bool hides_capacity = false;  // Until a write meets it.
  int fatal_sync = 0;           // A process gets `signal` in place of this sync of its own.
  int signal = 0;
};

struct DiskLayout {
  using Path = std::filesystem::path;

  Path disk() const { return home / "disk"; }
  // By inode, each file's bytes and each folder's entries as they were last synced.
  Path synced() const { return home / "synced"; }
  Path settings() const { return home / "settings"; }
  Path sync_count() const { return home / "sync-count"; }

  static std::string InodeOf(const Path& path) {
    struct stat state{};
    return stat(path.c_str(), &state) == 0 ? std::to_string(state.st_ino) : "";
  }

  int64_t UsedBytes() const {
    int64_t used = 0;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(disk(), error), end; entry != end;
         entry.increment(error)) {
      if (const uintmax_t size = entry->file_size(error); !error)
        used += static_cast<int64_t>(size);
    }
    return used;
  }

  // As little as POSIX promises: a file's sync keeps its bytes, and only its folder's its name.
  void KeepAsSynced(const Path& path) const {
    const Path draft = synced() / "draft";
    std::ofstream kept(draft, std::ios::binary);
    if (std::filesystem::is_directory(path)) {
      for (const Path& entry : std::filesystem::directory_iterator(path)) {
        const std::string inode = Pin(entry);
        if (inode.empty()) continue;
        kept << inode << ' ' << std::filesystem::is_directory(entry) << ' ' << entry.filename()
             << '\n';
      }
    } else {
      kept << std::ifstream(path, std::ios::binary).rdbuf();
    }
    kept.close();
    const std::string inode = Pin(path);
    if (!inode.empty()) std::filesystem::rename(draft, synced() / inode);
  }

  // A link keeps a deleted file's inode from being used again.
  std::string Pin(const Path& path) const {
    std::string inode = InodeOf(path);
    std::error_code ignored;
    std::filesystem::create_hard_link(path, synced() / (inode + ".pin"), ignored);
    return inode;
  }

  Path home;
};

}  // namespace bocage::test
