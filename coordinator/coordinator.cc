#include "coordinator/coordinator.h"

#include <grpcpp/grpcpp.h>

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "coordinator/replication/feed.h"
#include "coordinator/replication/follower.h"
#include "coordinator/services/services.h"
#include "core/base/reason.h"
#include "engine/engine.h"
#include "monitoring/log.h"
#include "rpc/backoff.h"
#include "rpc/limits.h"
#include "rpc/transport.h"

namespace bocage::coordinator {
namespace {

using namespace std::chrono_literals;

constexpr auto kShutdownGrace = 20s;
// For connections, small requests, and the first bytes of those that wait.
constexpr int64_t kTransportBytes = 256 << 20;
// Clients look a name up again when they reconnect, and so find the replicas that were added.
constexpr int kReplicaConnectionMs = 120'000;

rpc::Tokens WithWorker(rpc::Tokens tokens, const std::string& token) {
  if (!tokens.empty()) tokens.Grant(rpc::Role::kWorker, token);
  return tokens;
}

class Server final : public Coordinator {
 public:
  explicit Server(const Options& options)
      : pool_(options.threads),
        dispatcher_(options, WithWorker(options.tokens, worker_token_), metrics_) {}

  ~Server() override {
    reindexing_.request_stop();
    follower_.reset();
    if (own_ != nullptr) own_->Close();
    if (feed_ != nullptr) feed_->Close();
    if (server_ != nullptr) Drain();
  }

  Status Lead(const Options& options) {
    ASSIGN_OR_RETURN(auto database, store::Database::Open(options.database, options.access));
    own_ = std::make_shared<engine::Engine>(std::move(database), pool_, options.lease_time);
    dispatcher_.Swap(own_);
    if (!options.listen.empty()) {
      ASSIGN_OR_RETURN(store::ReplicationLog* const backlog,
                       own_->database().StartReplicationLog(options.max_backlog_bytes));
      feed_ = std::make_unique<Feed>(own_->database(), *backlog);
      RETURN_IF_ERROR(own_->trainer().ResumeAll());
      AddLeadersGauges();
      reindexing_ = std::jthread([this](const std::stop_token& stop) {
        own_->ResumeIndexing([&] { return stop.stop_requested(); });
      });
    }
    ready_ = true;
    return Listen(options);
  }

  Status Follow(const Options& options) {
    ASSIGN_OR_RETURN(store::ReplicaFolder folder, store::ReplicaFolder::Open(options.database));
    RETURN_IF_ERROR(Listen(options));
    server_->GetHealthCheckService()->SetServingStatus(false);
    follower_ =
        std::make_unique<Follower>(rpc::Connect(options.follow, options.follow_credentials),
                                   std::move(folder), dispatcher_, pool_, [this] {
                                     ready_ = true;
                                     server_->GetHealthCheckService()->SetServingStatus(true);
                                     Log(monitoring::Level::kInfo, "caught up");
                                   });
    metrics_.AddGauge("replica_lag_writes",
                      "Writes that the coordinator had when last asked, and the replica lacks.",
                      [this] { return follower_->lag().Writes(); });
    metrics_.AddGauge("replica_lag_seconds", "Time since the replica last knew it had every write.",
                      [this] { return follower_->lag().Seconds(); });
    return OkStatus();
  }

  std::shared_ptr<grpc::Channel> ConnectInProcess() override {
    return rpc::ConnectInProcess(*server_, "");
  }
  std::shared_ptr<grpc::Channel> ConnectWorker() override {
    return rpc::ConnectInProcess(*server_, worker_token_);
  }
  int port() const override { return port_; }
  bool ready() const override { return ready_; }
  monitoring::Metrics& metrics() override { return metrics_; }

 private:
  void AddLeadersGauges() {
    metrics_.AddGauge("running_runs", "Training runs in progress.",
                      [this] { return own_->trainer().CountRuns(); });
    metrics_.AddGauge("indexing_images", "Images that wait to be indexed, or are being.",
                      [this] { return own_->indexer().CountQueuedImages(); });
    metrics_.AddGauge("pending_tasks", "Tasks of training and indexing that no worker holds.",
                      [this] { return own_->scheduler().CountTasks().pending; });
    metrics_.AddGauge("leased_tasks", "Tasks that workers hold.",
                      [this] { return own_->scheduler().CountTasks().leased; });
    metrics_.AddGauge("connected_workers", "Worker processes heard from lately.",
                      [this] { return own_->scheduler().ConnectedWorkers().size(); });
    metrics_.AddGauge("connected_replicas", "Replicas that are following.",
                      [this] { return feed_->replicas(); });
  }

  Status Listen(const Options& options) {
    if (!options.listen.empty()) rpc::EnableHealthAndReflection();
    grpc::ServerBuilder builder;
    rpc::Configure(builder);
    for (const auto make :
         {MakeCollectionService, MakeDatabaseService, MakeImageService, MakeModelService,
          MakeRecognitionService, MakeSearchService, MakeTaskService, MakeTrainingService}) {
      services_.push_back(make(dispatcher_));
    }
    services_.push_back(MakeReplicaService(dispatcher_, feed_.get()));
    for (const auto& service : services_) builder.RegisterService(service.get());
    if (!options.listen.empty()) {
      builder.AddListeningPort(options.listen, rpc::ServerCredentials(options.identity), &port_);
      // The last guard, against callers that misstate their sizes. Past it gRPC resets any call's
      // stream, so it lies well above what admission lets in.
      builder.SetResourceQuota(
          grpc::ResourceQuota().Resize(4 * options.max_request_bytes + kTransportBytes));
      builder.SetMaxReceiveMessageSize(
          static_cast<int>(std::min<int64_t>(rpc::kMaxMessageBytes, options.max_request_bytes)));
    }
    if (!options.socket.empty()) {
      builder.AddListeningPort(options.socket, grpc::InsecureServerCredentials());
      grace_ = 0s;
    }
    if (!options.follow.empty()) {
      builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_AGE_MS, kReplicaConnectionMs);
    }
    server_ = builder.BuildAndStart();
    if (server_ != nullptr) return OkStatus();
    if (!options.socket.empty())
      return Error(reason::kCannotListen, "cannot listen on {}; check TMPDIR", options.socket);
    return Error(
        reason::kCannotListen, "cannot listen on {}: the port may be taken{}", options.listen,
        options.identity.key.empty() ? "" : ", or the TLS files are not a matching PEM pair");
  }

  // gRPC would wait out the grace for idle clients, which are slow to say goodbye.
  void Drain() {
    if (port_ == 0) return server_->Shutdown(std::chrono::system_clock::now() + grace_);
    server_->GetHealthCheckService()->Shutdown();
    const std::jthread hurry([this](const std::stop_token& stop) {
      constexpr auto kStep = 50ms;
      constexpr auto kTimeToSendAnswers = 1s;
      for (auto idle = 0ms; idle < kTimeToSendAnswers;) {
        if (!rpc::Sleep(kStep, stop)) return;
        idle = dispatcher_.calls_in_hand() == 0 ? idle + kStep : 0ms;
      }
      grpc_server_cancel_all_calls(server_->c_server());
    });
    server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }

  const std::string worker_token_ = rpc::MakeToken();
  monitoring::Metrics metrics_;
  engine::ThreadPool pool_;
  CallDispatcher dispatcher_;
  std::shared_ptr<engine::Engine> own_;
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<Follower> follower_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  std::chrono::seconds grace_ = kShutdownGrace;
  int port_ = 0;
  std::atomic<bool> ready_ = false;
  std::jthread reindexing_;
};

}  // namespace

StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(const Options& options) {
  auto server = std::make_unique<Server>(options);
  RETURN_IF_ERROR(options.follow.empty() ? server->Lead(options) : server->Follow(options));
  return server;
}

}  // namespace bocage::coordinator
