// Runs the real binary.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/scratch.h"

namespace bocage::test {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;

  // The lines of standard output.
  std::vector<nlohmann::json> Json() const;
};

// Killed, if it is still running, when the test ends.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments);
  ~Process();

  // Waits for standard error to match, and returns the pattern's last group.
  std::string AwaitLog(const std::string& pattern) const;

  Outcome Wait();
  Outcome Stop(int signal);

 private:
  Scratch streams_;
  pid_t pid_ = 0;
};

// `bocage serve` on a free port, ready for calls.
struct Server : Process {
  Server(const std::string& database, int local_workers, const std::string& listen = "127.0.0.1:0");

  const std::string address;
};

Outcome Bocage(std::vector<std::string> arguments);

// Adds --json, and ends the test unless the command succeeds.
std::vector<nlohmann::json> BocageJson(std::vector<std::string> arguments);

}  // namespace bocage::test
