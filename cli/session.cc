#include "cli/session.h"

#include <utility>

#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace bocage::cli {
namespace {

store::Access AccessFor(Session::Use use) {
  if (use == Session::Use::kRead) return store::Access::kRead;
  return use == Session::Use::kChange ? store::Access::kWrite : store::Access::kCreate;
}

}  // namespace

StatusOr<Session> Session::Open(const Common& common, Use use, bool with_worker) {
  if (!common.server.empty()) {
    ASSIGN_OR_RETURN(const rpc::Credentials credentials, common.secrets.Read(common.server));
    return Session(nullptr, nullptr, Client(common.server, common.collection, credentials));
  }
  ASSIGN_OR_RETURN(auto coordinator, coordinator::Coordinator::Start({
                                         .database = common.database,
                                         .access = AccessFor(use),
                                         .threads = common.threads,
                                     }));
  const std::shared_ptr<grpc::Channel> channel = coordinator->ConnectInProcess();
  auto worker = with_worker ? std::make_unique<worker::Worker>(
                                  channel, worker::Options{.threads = common.threads})
                            : nullptr;
  return Session(std::move(coordinator), std::move(worker), Client(channel, common.collection));
}

Session::Session(std::unique_ptr<coordinator::Coordinator> coordinator,
                 std::unique_ptr<worker::Worker> worker, Client client)
    : coordinator_(std::move(coordinator)),
      worker_(std::move(worker)),
      client_(std::move(client)) {}

Session::Session(Session&&) noexcept = default;
Session::~Session() = default;

}  // namespace bocage::cli
