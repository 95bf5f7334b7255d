#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cli/files.h"
#include "store/database.h"
#include "tests/support/checks.h"
#include "tests/support/pictures.h"

namespace bocage::test {

using Contents = std::map<std::string, std::string>;

inline StatusOr<Contents> ContentsOf(const store::View& database) {
  Contents contents;
  RETURN_IF_ERROR(database.Scan("", [&](std::string_view key, std::string_view value) {
    contents.emplace(key, value);
    return OkStatus();
  }));
  return contents;
}

inline Contents FilesOf(const std::filesystem::path& folder) {
  Contents files;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    files[file.filename()] = Ok(cli::ReadFile(file));
  }
  return files;
}

// Under the keys PREFIX0, PREFIX1 and so on, values that do not compress.
inline void PutNoise(store::Database& database, const std::string& prefix, int count, int bytes) {
  Random random = Seeded(count + bytes);
  store::Batch batch;
  for (int i = 0; i < count; ++i) {
    std::string value(bytes, '\0');
    for (char& byte : value) byte = static_cast<char>(random.Next());
    batch.Put(prefix + std::to_string(i), std::move(value));
  }
  Ok(database.Write(std::move(batch)));
}

}  // namespace bocage::test
