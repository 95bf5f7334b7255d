#include "cli/files.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "rpc/limits.h"

namespace bocage::cli {

namespace fs = std::filesystem;

StatusOr<std::string> ReadFile(const fs::path& path) {
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error) return Error(Code::kNotFound, "{}", error.message());
  if (size > rpc::kMostFileBytes) {
    return Error(Code::kInvalidArgument, "the file is past the limit of {} MB",
                 rpc::kMostFileBytes / 1'000'000);
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) return Error(Code::kNotFound, "{}", std::generic_category().message(errno));
  if (file.read(bytes.data(), std::ssize(bytes))) return bytes;
  return Error(Code::kDataLoss, "the file cannot be read to its end");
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
    if (file.write(bytes.data(), std::ssize(bytes)).flush()) return OkStatus();
    error.assign(errno, std::generic_category());
  }
  return Error(Code::kInternal, "cannot write {}: {}", path.string(), error.message());
}

}  // namespace bocage::cli
