#include "core/learning/model_file.h"

#include "core/base/bytes.h"

namespace bocage {
namespace {

// The file ends with the backbone's size, and then this.
constexpr std::string_view kBackboneMark = "BOCAGE BACKBONE\n";

}  // namespace

ModelFile ModelFile::Split(std::string_view file) {
  constexpr size_t kTrailerSize = sizeof(uint32_t) + kBackboneMark.size();
  if (file.size() < kTrailerSize || !file.ends_with(kBackboneMark)) return {file};
  const size_t end = file.size() - kTrailerSize;
  const size_t size = ByteReader(file.substr(end)).Get<uint32_t>();
  if (size > end) return {file};
  return {file.substr(0, end - size), file.substr(end - size, size)};
}

std::string ModelFile::Join() const {
  if (backbone.empty()) return std::string(model);
  return fmt::format("{}{}{}{}", model, backbone, Encode(static_cast<uint32_t>(backbone.size())),
                     kBackboneMark);
}

}  // namespace bocage
