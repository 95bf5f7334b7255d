// The two commands that run until they are told to stop.
#include <spdlog/spdlog.h>

#include <csignal>

#include "cli/commands/commands.h"
#include "coordinator/coordinator.h"
#include "rpc/transport.h"
#include "worker/worker.h"

namespace bocage::cli {
namespace {

// Make it before any thread, as threads inherit its mask.
class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
    spdlog::set_level(spdlog::level::info);
  }

  // A second signal then ends the process at once.
  void Wait() const {
    int signal = 0;
    sigwait(&signals_, &signal);
    pthread_sigmask(SIG_UNBLOCK, &signals_, nullptr);
    spdlog::info("stopping once the work in hand is done");
  }

 private:
  sigset_t signals_{};
};

}  // namespace

Status Serve(const ServeOptions& options, const Common& common, Output& /*output*/) {
  const StopSignals stop;
  ASSIGN_OR_RETURN(const auto coordinator, coordinator::Coordinator::Start({
                                               .database = common.database,
                                               .listen = options.listen,
                                               .threads = common.threads,
                                           }));
  const int workers = options.local_workers < 0 ? common.threads : options.local_workers;
  const worker::Worker worker(coordinator->ConnectInProcess(), "this process", workers);
  const std::string host = options.listen.substr(0, options.listen.rfind(':'));
  spdlog::info("serving {} on {}:{}, with {} local workers", common.database, host,
               coordinator->port(), workers);
  if (!host.starts_with("127.") && host != "localhost" && host != "[::1]") {
    spdlog::warn("anyone who can reach this address can read and change the database");
  }
  stop.Wait();
  return OkStatus();
}

Status Work(const WorkerOptions& options, const Common& common, Output& /*output*/) {
  const StopSignals stop;
  spdlog::info("working for {} on {} threads", options.coordinator, common.threads);
  const worker::Worker worker(rpc::Connect(options.coordinator), options.coordinator,
                              common.threads);
  stop.Wait();
  return OkStatus();
}

}  // namespace bocage::cli
