// The server of Python's `bocage.open`. client/python/bocage/_private.py is its other half.

#include <poll.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/commands/python.h"
#include "cli/temporary_folder.h"
#include "coordinator/coordinator.h"
#include "monitoring/log.h"
#include "rpc/address.h"
#include "worker/worker.h"

namespace bocage::cli {
namespace {

// Returns once standard input has a byte or ends, or the parent does. Neither sign is enough alone:
// a fork of the owner holds the pipe open, and the owner may have ended before its id was taken.
void AwaitOwnersEnd(pid_t parent) {
  constexpr int kCheckMs = 200;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  while (poll(&input, 1, kCheckMs) <= 0 && getppid() == parent) continue;
}

Status ServeOwner(const PrivateServerOptions& options, const Common& common, Output& output) {
  const pid_t parent = getppid();
  monitoring::StartLogging({.min_level = monitoring::Level::kWarning});
  // No other user may enter the folder, and so none can reach the socket.
  ASSIGN_OR_RETURN(auto folder, TemporaryFolder::Create());
  const std::filesystem::path path = std::filesystem::absolute(folder->path());
  const std::string address = rpc::SocketAddress(path / "socket");
  ASSIGN_OR_RETURN(
      auto coordinator,
      coordinator::Coordinator::Start(
          {.database =
               options.database.empty() ? path / "db" : std::filesystem::path(options.database),
           .access = options.read_only ? Access::kRead : Access::kCreate,
           .socket = address,
           .threads = common.threads}));
  auto worker = std::make_unique<worker::Worker>(
      coordinator->ConnectWorker(),
      worker::Options{.threads = options.read_only ? 0 : common.threads, .yielding = true});
  output.PrintJson({{"address", address}, {"folder", path.string()}});
  AwaitOwnersEnd(parent);

  // A worker first finishes its tasks, which may take minutes. Every acknowledged write is on disk.
  constexpr std::chrono::milliseconds kMaxWait(500);
  const std::future<void> stopping = std::async(std::launch::async, [&] { worker.reset(); });
  if (stopping.wait_for(kMaxWait) == std::future_status::ready) return OkStatus();
  folder.reset();
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace

Status ServePrivately(const PrivateServerOptions& options, const Common& common, Output& output) {
  const Status status = ServeOwner(options, common, output);
  if (status.ok()) return status;
  output.PrintJson({{"error", MessageOf(status)},
                    {"code", absl::StatusCodeToString(status.code())},
                    {"reason", ReasonOf(status)}});
  return status;
}

}  // namespace bocage::cli
