#include "cli/input/csv.h"

#include <absl/strings/ascii.h>
#include <csv.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace bocage::cli {
namespace {

struct CsvProgress {
  std::vector<CsvRow> rows;
  CsvRow row;  // Its line is 0 between rows.
};

void EndCell(void* bytes, size_t size, void* progress) {
  static_cast<CsvProgress*>(progress)->row.cells.emplace_back(
      absl::StripAsciiWhitespace({static_cast<const char*>(bytes), size}));
}

void EndRow(int /*terminator*/, void* progress) {
  auto& [rows, row] = *static_cast<CsvProgress*>(progress);
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  if (!row.cells.empty()) rows.push_back(std::move(row));
  row = {};
}

std::string_view FirstLine(std::string_view text) {
  const size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
  return text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
}

}  // namespace

Csv ParseCsv(std::string_view text, char separator) {
  // Unless it is strict, a stray quote swallows the rows below it.
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, separator);

  // libcsv counts no lines, so it gets one at a time.
  CsvProgress progress;
  bool ok = true;
  for (int number = 1; ok && !text.empty(); ++number) {
    const std::string_view line = FirstLine(text);
    if (progress.row.line == 0) progress.row.line = number;
    ok = csv_parse(&parser, line.data(), line.size(), EndCell, EndRow, &progress) == line.size();
    text.remove_prefix(line.size());
  }
  ok = ok && csv_fini(&parser, EndCell, EndRow, &progress) == 0;
  return {.rows = std::move(progress.rows),
          .bad_quote = ok ? std::nullopt : std::optional(progress.row.line)};
}

}  // namespace bocage::cli
