#include "cli/csv_writer.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/text.h"

namespace bocage::cli {
namespace {

bool MayBeFormula(std::string_view text) {
  // Spreadsheets set for Chinese or Japanese take the wide signs too.
  constexpr auto kSigns =
      std::to_array<std::string_view>({"=", "+", "-", "@", "＝", "＋", "－", "＠"});
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \"")));
  const bool is_number = (text.starts_with('-') || text.starts_with('+')) &&
                         text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
  return !is_number &&
         std::ranges::any_of(kSigns, [&](std::string_view sign) { return text.starts_with(sign); });
}

std::string TextCell(const std::string& text) {
  // Where decimals have commas, a spreadsheet starts a cell after each semicolon.
  std::vector<std::string> parts = absl::StrSplit(Printable(text), ';');
  for (std::string& part : parts) {
    if (MayBeFormula(part)) part.insert(part.begin(), '\'');
  }
  std::string cell = fmt::format("{}", fmt::join(parts, ";"));
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  return '"' + absl::StrReplaceAll(cell, {{"\"", "\"\""}}) + '"';
}

// An array must be of words.
std::string CsvCell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_array())
    return TextCell(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), " ")));
  return value.is_string() ? TextCell(value.get<std::string>()) : value.dump();
}

}  // namespace

CsvWriter::CsvWriter(CsvLayout layout, std::function<void(std::string_view row)> write)
    : layout_(std::move(layout)), write_(std::move(write)) {}

void CsvWriter::Add(const Json& line) {
  ++lines_;
  const Json items = line.value(layout_.items, Json::array());
  if (items.empty()) AddRow(line, line);
  for (const Json& item : items) AddRow(item, line);
  if (!layout_.has_metadata) Flush();
}

void CsvWriter::AddRow(const Json& item, const Json& line) {
  Row& row = waiting_.emplace_back();
  for (const CsvLayout::Column& column : layout_.columns) {
    if (column.field == CsvLayout::kLineNumber) {
      row.cells.push_back(std::to_string(lines_));
      continue;
    }
    const Json::json_pointer field(column.field);
    const Json& holder = item.contains(field) ? item : line;
    row.cells.push_back(holder.contains(field) ? CsvCell(holder.at(field)) : "");
  }
  if (!layout_.has_metadata || !item.contains("metadata")) return;
  for (const auto& entry : item.at("metadata").items()) {
    metadata_keys_.insert(entry.key());
    row.metadata[entry.key()] = CsvCell(entry.value());
  }
}

void CsvWriter::Flush() {
  const auto write = [&](const std::vector<std::string>& cells) {
    write_(fmt::format("{}", fmt::join(cells, ",")));
  };
  if (!std::exchange(wrote_headings_, true)) {
    std::vector<std::string> headings;
    headings.reserve(layout_.columns.size() + metadata_keys_.size());
    for (const CsvLayout::Column& column : layout_.columns) headings.push_back(column.heading);
    for (const std::string& key : metadata_keys_) headings.push_back(TextCell("metadata." + key));
    write(headings);
  }
  for (Row& row : std::exchange(waiting_, {})) {
    for (const std::string& key : metadata_keys_) row.cells.push_back(row.metadata[key]);
    write(row.cells);
  }
}

}  // namespace bocage::cli
