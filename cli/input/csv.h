#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bocage::cli {

struct CsvRow {
  int line = 0;                    // Where it starts, from 1.
  std::vector<std::string> cells;  // Trimmed. The last is not empty.
};

struct Csv {
  std::vector<CsvRow> rows;      // None is empty.
  std::optional<int> bad_quote;  // The line of the row at which reading had to stop.
};

Csv ParseCsv(std::string_view text, char separator);

}  // namespace bocage::cli
