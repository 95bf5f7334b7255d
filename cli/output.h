#pragma once

#include <cstdio>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/reason.h"

namespace bocage::cli {

using Json = nlohmann::ordered_json;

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

// Results go to standard output, all else to standard error. Control characters in users' text are
// escaped.
class Output {
 public:
  explicit Output(bool json) : json_(json) {}

  // Whether results are wanted as JSON, in place of lines and tables.
  bool json() const { return json_; }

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

  // Gives the exit status.
  int Finish();

 private:
  void Write(std::FILE* stream, std::string_view line);

  bool json_;
  bool failed_ = false;
  bool unknown_ = false;
};

// Sets `error` and `reason`, to null if the status is OK.
Json WithError(Json object, const Status& status);

// A figure for JSON, without the noise of widening a float.
double Rounded(double value);

}  // namespace bocage::cli
