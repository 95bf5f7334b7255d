#include "cli/input/csv.h"

#include <absl/strings/ascii.h>

#include <utility>

namespace bocage::cli {
namespace {

class CsvReader {
 public:
  CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  bool done() const { return rest_.empty(); }
  int line() const { return line_; }

  // The cells up to a line break. Nothing if a quote is out of place, as a lenient reading would
  // swallow the rows below it.
  std::optional<std::vector<std::string>> TakeRow() {
    std::vector<std::string> cells;
    do {
      SkipBlanks();
      const std::optional<std::string> cell = Skip('"') ? TakeQuoted() : TakePlain();
      SkipBlanks();
      if (!cell || !AtEndOfCell()) return std::nullopt;
      cells.emplace_back(absl::StripAsciiWhitespace(*cell));
    } while (Skip(separator_));
    Skip('\r');
    Skip('\n');
    return cells;
  }

 private:
  char Take() {
    const char taken = rest_.front();
    rest_.remove_prefix(1);
    if (taken == '\n' || (taken == '\r' && !rest_.starts_with('\n'))) ++line_;
    return taken;
  }

  bool Skip(char wanted) {
    const bool is_next = rest_.starts_with(wanted);
    if (is_next) Take();
    return is_next;
  }

  bool AtEndOfCell() const {
    return done() || rest_.front() == separator_ || rest_.front() == '\r' || rest_.front() == '\n';
  }

  void SkipBlanks() {
    while (!AtEndOfCell() && absl::ascii_isblank(rest_.front())) Take();
  }

  std::string TakePlain() {
    std::string cell;
    while (!AtEndOfCell() && rest_.front() != '"') cell += Take();
    return cell;
  }

  // Up to the closing quote, if there is one. Two quotes stand for one.
  std::optional<std::string> TakeQuoted() {
    for (std::string cell; !done();) {
      const char taken = Take();
      if (taken == '"' && !Skip('"')) return cell;
      cell += taken;
    }
    return std::nullopt;
  }

  std::string_view rest_;
  char separator_;
  int line_ = 1;
};

}  // namespace

Csv ParseCsv(std::string_view text, char separator) {
  Csv csv;
  for (CsvReader reader(text, separator); !reader.done();) {
    const int line = reader.line();
    std::optional<std::vector<std::string>> cells = reader.TakeRow();
    if (!cells) {
      csv.bad_quote = line;
      break;
    }
    while (!cells->empty() && cells->back().empty()) cells->pop_back();
    if (!cells->empty()) csv.rows.push_back({.line = line, .cells = *std::move(cells)});
  }
  return csv;
}

}  // namespace bocage::cli
