// Lists of images, as spreadsheets save them. docs/input.md describes the columns.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input/csv.h"
#include "cli/input/image_file.h"
#include "core/base/status.h"

namespace bocage::cli {

// `list` is where the bytes came from. A list with a doubtful row is refused whole, by its name and
// the line. Whether the files exist is not checked.
StatusOr<std::vector<ImageFile>> ParseImageList(std::string_view bytes,
                                                const std::filesystem::path& list);

struct ListLayout {
  char separator;
  CsvRow header;
  size_t path;
  std::optional<size_t> label;
  std::optional<size_t> id;
};

struct ListTable {
  ListLayout layout;
  Csv csv;  // The rows below the header.
};

// Errors of these two start with the line.
StatusOr<ListTable> ParseListTable(std::string_view bytes);
StatusOr<std::string> AsUtf8(std::string_view file);

// The column of the first of these headings that there is. Case, spaces and dashes do not count.
std::optional<size_t> FindColumn(const CsvRow& header, std::span<const std::string_view> headings);

}  // namespace bocage::cli
