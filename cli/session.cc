#include "cli/session.h"

#include <utility>

#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace bocage::cli {

StatusOr<Session> Session::Open(const Common& common, Use use) {
  if (!common.server.empty()) {
    return Session(nullptr, nullptr, Client(common.server, common.collection));
  }
  ASSIGN_OR_RETURN(auto coordinator,
                   coordinator::Coordinator::Start({
                       .database = common.database,
                       .access = use == Use::kRead ? store::Access::kRead : store::Access::kWrite,
                       .threads = common.threads,
                   }));
  const std::shared_ptr<grpc::Channel> channel = coordinator->ConnectInProcess();
  auto worker = use == Use::kTrain
                    ? std::make_unique<worker::Worker>(channel, "this process", common.threads)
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
