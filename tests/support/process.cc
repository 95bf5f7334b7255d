#include "tests/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <thread>
#include <utility>

#include "cli/files.h"

namespace bocage::test {

std::vector<nlohmann::json> Outcome::Json() const {
  std::vector<nlohmann::json> objects;
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
  return objects;
}

Process::Process(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), BOCAGE_BINARY);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, streams_.Write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 2, streams_.Write("err", "").c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " BOCAGE_BINARY);
}

Process::~Process() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

std::string Process::AwaitLog(const std::string& pattern) const {
  const std::regex wanted(pattern);
  std::string log;
  for (int tries = 0; tries < 12'000; ++tries) {
    log = cli::ReadFile(streams_ / "err").value();
    if (std::smatch match; std::regex_search(log, match, wanted)) return match[match.size() - 1];
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  throw std::runtime_error("never saw " + pattern + " in: " + log);
}

Outcome Process::Wait() {
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .out = cli::ReadFile(streams_ / "out").value(),
          .err = cli::ReadFile(streams_ / "err").value()};
}

Outcome Process::Stop(int signal) {
  kill(pid_, signal);
  return Wait();
}

Server::Server(const std::string& database, int local_workers, const std::string& listen)
    : Process({"serve", "--db", database, "--listen", listen, "--local-workers",
               std::to_string(local_workers)}),
      address(AwaitLog("serving .* on (\\S+),")) {}

Outcome Bocage(std::vector<std::string> arguments) { return Process(std::move(arguments)).Wait(); }

std::vector<nlohmann::json> BocageJson(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = Bocage(std::move(arguments));
  if (outcome.status != 0) throw std::runtime_error("the command failed: " + outcome.err);
  return outcome.Json();
}

}  // namespace bocage::test
