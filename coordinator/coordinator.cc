#include "coordinator/coordinator.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <utility>
#include <vector>

#include "coordinator/search/search.h"
#include "coordinator/services/services.h"
#include "rpc/transport.h"

namespace bocage::coordinator {
namespace {

constexpr std::chrono::seconds kShutdownGrace(10);

class Server final : public Coordinator {
 public:
  Server(std::unique_ptr<store::Database> database, int threads)
      : database_(std::move(database)), pool_(threads) {}

  ~Server() override {
    trainer_.Close();
    if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  }

  Status Serve(const std::string& listen) {
    if (!listen.empty()) {
      RETURN_IF_ERROR(trainer_.ResumeAll());
      rpc::EnableHealthAndReflection();
    }
    const SearchGrounds grounds{*database_, library_, catalog_, pool_};
    services_.push_back(MakeImageService(library_));
    services_.push_back(MakeModelService(catalog_));
    services_.push_back(MakeRecognitionService(grounds));
    services_.push_back(MakeSearchService(grounds));
    services_.push_back(MakeTaskService(trainer_, *database_));
    services_.push_back(MakeTrainingService(trainer_));

    grpc::ServerBuilder builder;
    rpc::Configure(builder);
    for (const auto& service : services_) builder.RegisterService(service.get());
    if (!listen.empty())
      builder.AddListeningPort(listen, grpc::InsecureServerCredentials(), &port_);
    server_ = builder.BuildAndStart();
    if (server_ != nullptr) return OkStatus();
    return Error(Code::kUnavailable,
                 "cannot listen on {}; the port may be taken, so give --listen another HOST:PORT",
                 listen);
  }

  std::shared_ptr<grpc::Channel> ConnectInProcess() override {
    return rpc::ConnectInProcess(*server_);
  }

  int port() const override { return port_; }

 private:
  std::unique_ptr<store::Database> database_;
  ThreadPool pool_;
  Library library_{*database_, pool_};
  Catalog catalog_{*database_};
  Trainer trainer_{*database_, catalog_};
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
  int port_ = 0;
};

}  // namespace

StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(const Options& options) {
  ASSIGN_OR_RETURN(auto database, store::Database::Open(options.database, options.access));
  auto server = std::make_unique<Server>(std::move(database), options.threads);
  RETURN_IF_ERROR(server->Serve(options.listen));
  return server;
}

}  // namespace bocage::coordinator
