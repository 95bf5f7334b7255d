#include "cli/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <system_error>

#include "core/base/digest.h"
#include "rpc/limits.h"
#include "store/files.h"

namespace bocage::cli {

namespace fs = std::filesystem;

namespace {

Status CheckFileSize(uintmax_t size) {
  if (size <= rpc::kMaxFileBytes) return OkStatus();
  return Error(Code::kInvalidArgument, "the file is past the limit of {} MB",
               rpc::kMaxFileBytes / 1'000'000);
}

StatusOr<std::string> ReadStandardInput() {
  if (isatty(STDIN_FILENO) != 0)
    return Error(Code::kInvalidArgument, "standard input is a terminal; pipe a file into it");
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (std::feof(stdin) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), stdin));
    if (std::ferror(stdin) != 0)
      return Error(Code::kDataLoss, "{}", std::generic_category().message(errno));
    RETURN_IF_ERROR(CheckFileSize(bytes.size()));
  }
  return bytes;
}

}  // namespace

StatusOr<std::string> ReadFile(const fs::path& path) {
  if (path == kStandardInput) {
    static const StatusOr<std::string> kInput = ReadStandardInput();
    return kInput;
  }
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::not_supported) {
    return Error(Code::kInvalidArgument, "a pipe or a device, not a file");
  }
  if (error) return Error(Code::kNotFound, "{}", error.message());
  RETURN_IF_ERROR(CheckFileSize(size));
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) return Error(Code::kNotFound, "{}", std::generic_category().message(errno));
  if (file.read(bytes.data(), std::ssize(bytes))) return bytes;
  return Error(Code::kDataLoss, "the file cannot be read to its end");
}

bool HasImageContent(const fs::path& path) {
  std::array<char, imaging::kSniffedBytes> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return imaging::StartsLikeImage({start.data(), start.size()});
}

std::string FileStamp(const fs::path& path) {
  // A file that has only just changed could change again within one tick of a coarse clock.
  constexpr int kSecondsToSettle = 3;
  if (path == kStandardInput) return "";
  struct stat state{};
  if (stat(path.c_str(), &state) != 0 || state.st_ctime > std::time(nullptr) - kSecondsToSettle)
    return "";
  // Programs can put back the time of modification, but not that of the last change.
  return Digest(fmt::format("{} {} {}.{} {}.{}", state.st_ino, state.st_size, state.st_mtime,
                            state.st_mtim.tv_nsec, state.st_ctime, state.st_ctim.tv_nsec))
      .substr(0, 16);
}

StatusOr<imaging::DecodedImage> ReadImage(const fs::path& path) {
  ASSIGN_OR_RETURN(const std::string content, ReadFile(path));
  return imaging::DecodeImage(content);
}

Status WriteFile(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream file(path, std::ios::binary);
    if (file << bytes << std::flush) return OkStatus();
    error.assign(errno, std::generic_category());
  }
  return Error(Code::kInternal, "cannot write {}: {}", path.string(), error.message());
}

Status WriteNewFile(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(path, error)))
    return Error(Code::kAlreadyExists, "{} exists", path.string());
  RETURN_IF_ERROR(store::CreateFolders(path.parent_path()));
  ASSIGN_OR_RETURN(const store::File file, store::File::Open(path, O_WRONLY | O_CREAT | O_EXCL));
  Status written = file.Append(bytes);
  if (!written.ok()) fs::remove(path, error);
  return written;
}

}  // namespace bocage::cli
