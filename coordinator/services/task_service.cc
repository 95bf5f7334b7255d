#include <algorithm>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "coordinator/services/services.h"
#include "rpc/limits.h"
#include "rpc/names.h"
#include "store/backbone_store.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

namespace tasks = cluster::v1;

constexpr std::chrono::seconds kMaxLeaseWait(5);
constexpr int kMaxNameBytes = 300;

StatusOr<engine::WorkerInfo> ParseWorker(const tasks::WorkerInfo& worker) {
  if (worker.algorithm_version() != kAlgorithmVersion) {
    return Error(Code::kFailedPrecondition,
                 "the worker and the coordinator are of different releases, whose tasks differ; "
                 "run the same release of Bocage on both");
  }
  if (worker.name().empty() || worker.name().size() > kMaxNameBytes) {
    return Error(Code::kInvalidArgument, "worker.name must have 1 to {} bytes", kMaxNameBytes);
  }
  return engine::WorkerInfo{worker.name(), worker.threads()};
}

engine::TaskId ParseTaskId(const tasks::TaskId& id) {
  return {{id.collection(), id.run()}, id.input_digest(), {id.kind(), id.number()}};
}

StatusOr<tasks::LeaseTaskResponse> Lend(const CallContext& call,
                                        const tasks::LeaseTaskRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  ASSIGN_OR_RETURN(std::optional<engine::LeasedTask> leased,
                   call.engine.trainer().Lease(worker, kMaxLeaseWait, call.cancelled));
  tasks::LeaseTaskResponse response;
  response.set_lease_milliseconds(static_cast<int>(call.engine.trainer().lease_time().count()));
  if (!leased) return response;
  tasks::Task& task = *response.mutable_task();
  tasks::TaskId& id = *task.mutable_id();
  id.set_collection(leased->id.run.collection);
  id.set_run(leased->id.run.number);
  id.set_input_digest(leased->id.input_digest);
  id.set_kind(leased->id.name.kind);
  id.set_number(leased->id.name.number);
  task.set_input(std::move(leased->input));
  for (std::string& result : leased->needed_results) task.add_needed_results(std::move(result));
  task.set_group(leased->group);
  return response;
}

StatusOr<tasks::RenewLeasesResponse> Renew(const CallContext& call,
                                           const tasks::RenewLeasesRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  std::vector<engine::TaskId> held(request.tasks_size());
  std::ranges::transform(request.tasks(), held.begin(), ParseTaskId);
  const std::vector<bool> wanted = call.engine.trainer().Renew(worker, held);
  tasks::RenewLeasesResponse response;
  for (int i = 0; i < request.tasks_size(); ++i) {
    if (!wanted[i]) *response.add_unwanted() = request.tasks(i);
  }
  return response;
}

StatusOr<tasks::LeaveResponse> Dismiss(const CallContext& call,
                                       const tasks::LeaveRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  call.engine.trainer().Dismiss(worker.name);
  return tasks::LeaveResponse();
}

StatusOr<tasks::FinishTaskResponse> Finish(const CallContext& call,
                                           const tasks::FinishTaskRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  StatusOr<std::string> result = request.result();
  if (!request.has_result()) result = Error(Code::kInternal, "{:.500}", request.failure());
  RETURN_IF_ERROR(
      call.engine.trainer().Finish(worker.name, ParseTaskId(request.id()), std::move(result)));
  return tasks::FinishTaskResponse();
}

StatusOr<tasks::BatchGetPicturesResponse> GetPictures(
    const CallContext& call, const tasks::BatchGetPicturesRequest& request) {
  RETURN_IF_ERROR(rpc::CheckCollectionId(request.collection()));
  RETURN_IF_ERROR(CheckRange("the number of digests", request.digests_size(), rpc::kMaxBatchItems));
  const store::View snapshot = call.engine.database().Snapshot();
  // A worker may read a collection's pictures only while the collection is being trained on.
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

StatusOr<tasks::GetBackboneResponse> ReadBackbone(const CallContext& call,
                                                  const tasks::GetBackboneRequest& request) {
  RETURN_IF_ERROR(rpc::CheckCollectionId(request.collection()));
  const store::View snapshot = call.engine.database().Snapshot();
  ASSIGN_OR_RETURN(const bool is_stored,
                   store::HasBackbone(snapshot, request.collection(), request.digest()));
  if (!is_stored) return Error(Code::kNotFound, "the collection has no such backbone");
  tasks::GetBackboneResponse response;
  ASSIGN_OR_RETURN(*response.mutable_content(),
                   store::GetBackbone(snapshot, request.collection(), request.digest()));
  return response;
}

struct TaskService final : Dispatched<tasks::TaskService::Service> {
  using Dispatched::Dispatched;
  BOCAGE_UNARY_METHOD(tasks, LeaseTask, kTask, Lend)
  BOCAGE_UNARY_METHOD(tasks, RenewLeases, kTask, Renew)
  BOCAGE_UNARY_METHOD(tasks, Leave, kTask, Dismiss)
  BOCAGE_UNARY_METHOD(tasks, FinishTask, kTask, Finish)
  BOCAGE_UNARY_METHOD(tasks, BatchGetPictures, kTask, GetPictures)
  BOCAGE_UNARY_METHOD(tasks, GetBackbone, kTask, ReadBackbone)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTaskService(CallDispatcher& dispatcher) {
  return std::make_unique<TaskService>(dispatcher);
}

}  // namespace bocage::coordinator
