// Turns a command's JSON lines into one table, as RFC 4180 has it but with Unix line ends.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace bocage::cli {

using Json = nlohmann::ordered_json;

struct CsvLayout {
  // As a column's `field`: the number of the JSON line, from 1.
  static constexpr const char* kLineNumber = "#";

  struct Column {
    std::string heading;
    // A JSON pointer into the row's item or, if that lacks it, into its line.
    std::string field = "/" + heading;
  };

  std::vector<Column> columns;
  // The key of an array that gives a row for each item. A line with no item gives one row.
  std::string items;
  // Adds a column for each key of any row's `metadata`. Rows then wait for the last.
  bool has_metadata = false;
};

// Text that a spreadsheet would take for a formula gets an apostrophe before it.
class CsvWriter {
 public:
  CsvWriter(CsvLayout layout, std::function<void(std::string_view row)> write);

  void Add(const Json& line);
  // Writes the rows that wait, after the headings if those are still to come.
  void Flush();

 private:
  struct Row {
    std::vector<std::string> cells;
    std::map<std::string, std::string> metadata;
  };

  void AddRow(const Json& item, const Json& line);

  CsvLayout layout_;
  std::function<void(std::string_view row)> write_;
  int lines_ = 0;
  bool wrote_headings_ = false;
  std::vector<Row> waiting_;
  std::set<std::string> metadata_keys_;
};

}  // namespace bocage::cli
