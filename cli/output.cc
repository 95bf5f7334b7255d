#include "cli/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/progress_bar.h"
#include "cli/text.h"

namespace bocage::cli {

namespace {

std::string JsonLine(const Json& object) {
  return Printable(object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

void Output::SetCsvLayout(CsvLayout layout) {
  if (csv_)
    csv_writer_.emplace(std::move(layout), [this](std::string_view row) { Write(stdout, row); });
}

void Output::PrintJson(const Json& object) {
  has_results_ = true;
  csv_writer_ ? csv_writer_->Add(object) : Write(stdout, JsonLine(object));
}

void Output::PrintLine(std::string_view line) { Write(stdout, Printable(line)); }

void Output::PrintTable(const Table& table) {
  if (table.rows.empty()) return;
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Column& column : table.columns) lines[0].push_back(column.heading);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<size_t> widths(table.columns.size());
  for (std::vector<std::string>& cells : lines) {
    for (size_t i = 0; i < cells.size(); ++i) {
      cells[i] = Printable(cells[i]);
      widths[i] = std::max(widths[i], DisplayWidth(cells[i]));
    }
  }
  for (const std::vector<std::string>& cells : lines) {
    std::string line;
    for (size_t i = 0; i < cells.size(); ++i) {
      line += table.columns[i].numeric ? fmt::format("{:>{}}  ", cells[i], widths[i])
                                       : fmt::format("{:<{}}  ", cells[i], widths[i]);
    }
    Write(stdout, line.erase(line.find_last_not_of(' ') + 1));
  }
}

void Output::PrintError(const std::string& image, const Status& error) {
  if (json_) PrintJson(WithError({{"image", image}}, error));
}

void Output::Note(std::string_view remark) {
  if (remarks_ != nullptr) {
    remarks_->notes.emplace_back(remark);
  } else {
    Write(stderr, Printable(remark));
  }
}

void Output::Fail(std::string_view message) {
  failed_ = true;
  if (remarks_ != nullptr) {
    remarks_->failures.emplace_back(message);
  } else {
    Note(fmt::format("bocage: {}", message));
  }
}

int Output::Finish(const Status& outcome) {
  constexpr int kUnknownStatus = 3;
  if (csv_writer_ && (has_results_ || outcome.ok())) csv_writer_->Flush();
  if (!outcome.ok()) Fail(outcome);
  // On standard output, a program that takes each line for a result would act on this one.
  if (!outcome.ok() && json_ && !csv_) Write(stderr, JsonLine(WithError(Json::object(), outcome)));
  if (std::ferror(stdout) != 0) Fail("cannot write the results to standard output");
  if (failed_) return 1;
  return unknown_ ? kUnknownStatus : 0;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all printing goes through here.
void Output::Write(std::FILE* stream, std::string_view line) {
  ProgressBar::Erase();
  const std::string whole = fmt::format("{}\n", line);
  std::fwrite(whole.data(), 1, whole.size(), stream);
  std::fflush(stream);
}

Json WithError(Json object, const Status& status) {
  object["error"] = status.ok() ? Json() : Json(Explain(status));
  object["reason"] = status.ok() ? Json() : Json(ReasonOf(status));
  return object;
}

double Rounded(double value) { return std::round(value * 1e6) / 1e6; }

}  // namespace bocage::cli
