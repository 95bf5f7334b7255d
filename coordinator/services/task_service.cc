#include <spdlog/spdlog.h>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

namespace tasks = cluster::v1;

constexpr std::chrono::seconds kLongestWait(5);

class TaskService final : public tasks::TaskService::Service {
 public:
  TaskService(Trainer& trainer, const store::Database& database)
      : trainer_(trainer), database_(database) {}

  grpc::Status LeaseTask(grpc::ServerContext* context, const tasks::LeaseTaskRequest* request,
                         tasks::LeaseTaskResponse* response) override {
    auto lease = trainer_.Lease(kLongestWait, [context] { return context->IsCancelled(); });
    if (!lease.ok()) return rpc::ToGrpc(lease.status());
    if (std::optional<tasks::Task>& task = *lease) {
      spdlog::debug("task {} of run {} goes to {}", task->id().index(), task->id().run(),
                    request->worker());
      *response->mutable_task() = *std::move(task);
    }
    return grpc::Status::OK;
  }

  grpc::Status FinishTask(grpc::ServerContext* /*context*/, const tasks::FinishTaskRequest* request,
                          tasks::FinishTaskResponse* /*response*/) override {
    return rpc::ToGrpc(trainer_.Finish(*request));
  }

  grpc::Status BatchGetPictures(grpc::ServerContext* /*context*/,
                                const tasks::BatchGetPicturesRequest* request,
                                tasks::BatchGetPicturesResponse* response) override {
    return Reply(GetPictures(*request), response);
  }

 private:
  StatusOr<tasks::BatchGetPicturesResponse> GetPictures(
      const tasks::BatchGetPicturesRequest& request) {
    RETURN_IF_ERROR(rpc::CheckCollectionId(request.collection()));
    RETURN_IF_ERROR(
        CheckRange("the number of digests", request.digests_size(), rpc::kMostBatchItems));
    const store::ImageStore images(database_, request.collection());
    tasks::BatchGetPicturesResponse response;
    for (const std::string& digest : request.digests()) {
      ASSIGN_OR_RETURN(*response.add_pictures(), images.GetPicture(digest));
    }
    return response;
  }

  Trainer& trainer_;
  const store::Database& database_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTaskService(Trainer& trainer, const store::Database& database) {
  return std::make_unique<TaskService>(trainer, database);
}

}  // namespace bocage::coordinator
