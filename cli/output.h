#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/csv_writer.h"
#include "core/base/reason.h"

namespace bocage::cli {

struct Table {
  struct Column {
    std::string heading;
    bool numeric = false;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

// An error's message, followed by the command or flag that would help, if its reason has one.
std::string Explain(const Status& error);

// What an Output was told, for a command that reports it in a way of its own.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> failures;
};

// Results go to standard output, all else to standard error. Control characters in users' text are
// escaped.
class Output {
 public:
  explicit Output(bool json, bool csv = false) : json_(json || csv), csv_(csv) {}
  // Keeps notes and failures in `remarks`, and does not print them.
  explicit Output(Remarks& remarks) : json_(false), csv_(false), remarks_(&remarks) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // Whether results are wanted as JSON, or as the CSV that is made of it, in place of lines and
  // tables.
  bool json() const { return json_; }
  bool csv() const { return csv_; }

  // A command that has --csv calls this before it prints.
  void SetCsvLayout(CsvLayout layout);

  void PrintJson(const Json& object);
  void PrintLine(std::string_view line = {});
  void PrintTable(const Table& table);
  // Prints whichever of the two forms is wanted.
  void Print(const Json& object, std::string_view line) {
    json_ ? PrintJson(object) : PrintLine(line);
  }
  // Prints an image's JSON line if JSON is wanted. Call Fail as well.
  void PrintError(const std::string& image, const Status& error);

  void Note(std::string_view remark);

  // Reports something that was not done, which makes the exit status 1.
  void Fail(std::string_view message);
  void Fail(const Status& error) { Fail(Explain(error)); }

  // Reports an unknown image, which makes the exit status 3 unless something failed.
  void FailForUnknown() { unknown_ = true; }

  // Gives the exit status. `outcome` is what the command returned.
  int Finish(const Status& outcome = OkStatus());

 private:
  void Write(std::FILE* stream, std::string_view line);

  bool json_;
  bool csv_;
  Remarks* remarks_ = nullptr;
  std::optional<CsvWriter> csv_writer_;
  bool has_results_ = false;
  bool failed_ = false;
  bool unknown_ = false;
};

// Sets `error` and `reason`, to null if the status is OK.
Json WithError(Json object, const Status& status);

// A figure for JSON, without the noise of widening a float.
double Rounded(double value);

}  // namespace bocage::cli
