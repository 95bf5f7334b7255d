#include "cli/commands/serve.h"

#include <semaphore.h>
#include <sys/resource.h>

#include <csignal>
#include <mutex>

#include "cli/local_service.h"
#include "console/console.h"
#include "imaging/vips_module.h"
#include "monitoring/endpoint.h"
#include "rpc/transport.h"
#include "worker/worker.h"

namespace bocage::cli {
namespace {

using monitoring::Level;
using Listener = std::unique_ptr<http::Server>;

// Waits for SIGINT or SIGTERM. It takes a handler, and not a mask, since some libraries start
// threads before main does. A second signal ends the process at once.
class StopSignals {
 public:
  StopSignals() {
    sem_init(&stopping, 0, 0);
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { sem_post(&stopping); };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    std::signal(SIGPIPE, SIG_IGN);
  }

  // Ends the wait, from any thread.
  void Fail(const Status& cause) {
    const std::lock_guard lock(mutex_);
    cause_.Update(cause);
    sem_post(&stopping);
  }

  Status Wait() {
    while (sem_wait(&stopping) != 0) continue;
    Log(Level::kInfo, "stopping");
    const std::lock_guard lock(mutex_);
    return cause_;
  }

 private:
  static inline sem_t stopping;
  std::mutex mutex_;
  Status cause_;
};

// The usual soft limit, 1,024 files, is only for programs that use `select`.
void RaiseFileLimit() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

// The flag parser has already validated the text.
rpc::Address AddressOf(const std::string& text) {
  return rpc::Address::Parse(text).value_or(rpc::Address());
}

Status CheckExposure(const std::string& address, const coordinator::Options& server,
                     bool insecure) {
  const bool guarded = !server.identity.certificate.empty() && !server.tokens.empty();
  if (address.empty() || guarded || AddressOf(address).IsLoopback()) return OkStatus();
  if (insecure) {
    Log(Level::kWarning, "listening beyond loopback without both TLS and tokens",
        {{"address", address}});
    return OkStatus();
  }
  return Error(Code::kFailedPrecondition,
               "anyone who can reach {} could read and change the database; give --tls-cert, "
               "--tls-key and a file of tokens such as --writer-tokens, or --insecure if something "
               "else guards that address",
               address);
}

StatusOr<coordinator::Options> ReadServerOptions(const ServeOptions& options,
                                                 const Common& common) {
  coordinator::Options server = options.coordinator;
  server.database = common.database;
  server.threads = common.threads;
  ASSIGN_OR_RETURN(server.identity, options.secrets.ReadIdentity());
  ASSIGN_OR_RETURN(server.tokens, options.secrets.ReadTokens());
  if (!server.follow.empty()) {
    ASSIGN_OR_RETURN(server.follow_credentials, common.secrets.Read(server.follow));
  }
  RETURN_IF_ERROR(CheckExposure(server.listen, server, common.secrets.insecure));
  RETURN_IF_ERROR(CheckExposure(options.http, server, common.secrets.insecure));
  return server;
}

StatusOr<Listener> StartMetrics(const std::string& address, const monitoring::Metrics& metrics,
                                std::function<bool()> is_ready) {
  if (address.empty()) return nullptr;
  ASSIGN_OR_RETURN(Listener endpoint,
                   monitoring::StartEndpoint(AddressOf(address), metrics, std::move(is_ready)));
  Log(Level::kInfo, "serving metrics", {{"address", endpoint->address().ToString()}});
  return endpoint;
}

StatusOr<Listener> StartConsole(const std::string& address, coordinator::Coordinator& coordinator,
                                const coordinator::Options& server) {
  if (address.empty()) return nullptr;
  ASSIGN_OR_RETURN(Listener console, console::Start(coordinator.ConnectInProcess(),
                                                    {.listen = AddressOf(address),
                                                     .identity = server.identity,
                                                     .needs_token = !server.tokens.empty(),
                                                     .max_body_bytes = server.max_request_bytes}));
  Log(Level::kInfo, "serving the console",
      {{"url", fmt::format("{}://{}/", server.identity.key.empty() ? "http" : "https",
                           console->address().ToString())}});
  return console;
}

}  // namespace

Status Serve(const ServeOptions& options, const Common& common, Output& /*output*/) {
  StopSignals stop;
  monitoring::StartLogging(options.log);
  imaging::LoadVipsModule();
  RaiseFileLimit();
  ASSIGN_OR_RETURN(const coordinator::Options server, ReadServerOptions(options, common));
  ASSIGN_OR_RETURN(const auto coordinator, coordinator::Coordinator::Start(server));
  ASSIGN_OR_RETURN(const Listener console, StartConsole(options.http, *coordinator, server));
  int workers = options.local_workers < 0 ? common.threads : options.local_workers;
  if (!server.follow.empty()) workers = 0;
  const worker::Worker worker(
      coordinator->ConnectWorker(),
      {.threads = workers, .yielding = true, .metrics = &coordinator->metrics()});
  ASSIGN_OR_RETURN(const Listener endpoint, StartMetrics(options.metrics, coordinator->metrics(),
                                                         [&] { return coordinator->ready(); }));
  const rpc::Address address{AddressOf(server.listen).host, coordinator->port()};
  AddressFile published;  // Deleted before the port is closed.
  if (!options.address_file.empty())
    RETURN_IF_ERROR(published.Write(options.address_file, address));
  Log(Level::kInfo, "serving gRPC",
      {{"address", address.ToString()},
       {"database", common.database},
       {"follows", server.follow},
       {"threads", common.threads},
       {"local_workers", workers}});
  return stop.Wait();
}

Status Work(const WorkerOptions& options, const Common& common, Output& /*output*/) {
  StopSignals stop;
  monitoring::StartLogging(options.log);
  imaging::LoadVipsModule();
  ASSIGN_OR_RETURN(const rpc::Credentials credentials, common.secrets.Read(options.coordinator));
  std::shared_ptr<grpc::Channel> replicas;
  if (!options.replicas.empty()) {
    ASSIGN_OR_RETURN(const rpc::Credentials theirs, common.secrets.Read(options.replicas));
    replicas = rpc::Connect(options.replicas, theirs);
  }
  Log(Level::kInfo, "working",
      {{"coordinator", options.coordinator}, {"replicas", options.replicas}});
  monitoring::Metrics metrics;
  const auto on_refusal = [&](const Status& status) {
    stop.Fail(WithContext("the coordinator refused this worker", status));
  };
  const worker::Worker worker(rpc::Connect(options.coordinator, credentials),
                              {.threads = common.threads,
                               .picture_cache_bytes = options.cache_bytes,
                               .on_refusal = on_refusal,
                               .metrics = &metrics,
                               .remote = true,
                               .replicas = replicas});
  ASSIGN_OR_RETURN(const Listener endpoint,
                   StartMetrics(options.metrics, metrics, [&] { return worker.in_contact(); }));
  return stop.Wait();
}

}  // namespace bocage::cli
