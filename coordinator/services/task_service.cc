#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "coordinator/services/services.h"
#include "coordinator/training/trainer.h"
#include "rpc/limits.h"
#include "rpc/names.h"
#include "rpc/training_set.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

namespace tasks = cluster::v1;

constexpr std::chrono::seconds kLongestWait(5);
constexpr int kMostNameBytes = 300;

Status CheckWorker(const tasks::WorkerInfo& worker) {
  if (worker.algorithm_version() != rpc::kAlgorithmVersion) {
    return Error(Code::kFailedPrecondition,
                 "the worker has algorithm version {} and the coordinator has {}, so their trees "
                 "would differ; run the same release of Bocage on both",
                 worker.algorithm_version(), rpc::kAlgorithmVersion);
  }
  if (!worker.name().empty() && worker.name().size() <= kMostNameBytes) return OkStatus();
  return Error(Code::kInvalidArgument, "worker.name must have 1 to {} bytes", kMostNameBytes);
}

StatusOr<tasks::LeaseTaskResponse> Lend(const Grounds& grounds,
                                        const tasks::LeaseTaskRequest& request) {
  RETURN_IF_ERROR(CheckWorker(request.worker()));
  return grounds.trainer.Lease(request.worker(), kLongestWait, grounds.cancelled);
}

StatusOr<tasks::RenewLeasesResponse> Renew(const Grounds& grounds,
                                           const tasks::RenewLeasesRequest& request) {
  RETURN_IF_ERROR(CheckWorker(request.worker()));
  return grounds.trainer.Renew(request);
}

StatusOr<tasks::LeaveResponse> Dismiss(const Grounds& grounds, const tasks::LeaveRequest& request) {
  RETURN_IF_ERROR(CheckWorker(request.worker()));
  grounds.trainer.Dismiss(request.worker().name());
  return tasks::LeaveResponse();
}

StatusOr<tasks::FinishTaskResponse> Finish(const Grounds& grounds,
                                           const tasks::FinishTaskRequest& request) {
  RETURN_IF_ERROR(CheckWorker(request.worker()));
  RETURN_IF_ERROR(grounds.trainer.Finish(request));
  return tasks::FinishTaskResponse();
}

StatusOr<tasks::BatchGetPicturesResponse> GetPictures(
    const Grounds& grounds, const tasks::BatchGetPicturesRequest& request) {
  RETURN_IF_ERROR(rpc::CheckCollectionId(request.collection()));
  RETURN_IF_ERROR(
      CheckRange("the number of digests", request.digests_size(), rpc::kMostBatchItems));
  const store::View snapshot = grounds.database.Snapshot();
  // Once its runs have ended, a collection's pictures may go, and are no worker's business.
  ASSIGN_OR_RETURN(const bool training,
                   store::RunStore(snapshot).AnyUnfinished(request.collection()));
  if (!training) return Error(Code::kNotFound, "the collection has no unfinished run");
  const store::ImageStore images(snapshot, request.collection());
  tasks::BatchGetPicturesResponse response;
  for (const std::string& digest : request.digests()) {
    ASSIGN_OR_RETURN(*response.add_pictures(), images.GetPicture(digest));
  }
  return response;
}

class TaskService final : public tasks::TaskService::Service {
 public:
  explicit TaskService(Front& front) : front_(front) {}

  grpc::Status LeaseTask(grpc::ServerContext* context, const tasks::LeaseTaskRequest* request,
                         tasks::LeaseTaskResponse* response) override {
    return front_.Answer(context, kTask, request, response, Lend);
  }

  grpc::Status RenewLeases(grpc::ServerContext* context, const tasks::RenewLeasesRequest* request,
                           tasks::RenewLeasesResponse* response) override {
    return front_.Answer(context, kTask, request, response, Renew);
  }

  grpc::Status Leave(grpc::ServerContext* context, const tasks::LeaveRequest* request,
                     tasks::LeaveResponse* response) override {
    return front_.Answer(context, kTask, request, response, Dismiss);
  }

  grpc::Status FinishTask(grpc::ServerContext* context, const tasks::FinishTaskRequest* request,
                          tasks::FinishTaskResponse* response) override {
    return front_.Answer(context, kTask, request, response, Finish);
  }

  grpc::Status BatchGetPictures(grpc::ServerContext* context,
                                const tasks::BatchGetPicturesRequest* request,
                                tasks::BatchGetPicturesResponse* response) override {
    return front_.Answer(context, kTask, request, response, GetPictures);
  }

 private:
  Front& front_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTaskService(Front& front) {
  return std::make_unique<TaskService>(front);
}

}  // namespace bocage::coordinator
