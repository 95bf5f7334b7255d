#include <algorithm>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "coordinator/services/services.h"
#include "engine/indexing/reindex.h"
#include "rpc/limits.h"
#include "rpc/names.h"
#include "store/backbone_store.h"
#include "store/image_store.h"

namespace bocage::coordinator {
namespace {

namespace tasks = cluster::v1;

constexpr std::chrono::seconds kMaxLeaseWait(5);
constexpr int kMaxNameBytes = 300;
constexpr int kMaxWorkerThreads = 10'000;

StatusOr<engine::WorkerInfo> ParseWorker(const tasks::WorkerInfo& worker) {
  if (worker.algorithm_version() != kAlgorithmVersion) {
    return Error(Code::kFailedPrecondition,
                 "the worker and the coordinator are of different releases, whose tasks differ; "
                 "run the same release of Bocage on both");
  }
  if (worker.name().empty() || worker.name().size() > kMaxNameBytes) {
    return Error(Code::kInvalidArgument, "worker.name must have 1 to {} bytes", kMaxNameBytes);
  }
  return engine::WorkerInfo{worker.name(), std::clamp(worker.threads(), 0, kMaxWorkerThreads),
                            worker.remote()};
}

engine::TaskId ParseTaskId(const tasks::TaskId& id) {
  return {{id.collection(), id.run()}, id.input_digest(), {id.kind(), id.number()}};
}

StatusOr<tasks::LeaseTaskResponse> Lend(const CallContext& call,
                                        const tasks::LeaseTaskRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  ASSIGN_OR_RETURN(std::optional<engine::LeasedTask> leased,
                   call.engine.scheduler().Lease(worker, kMaxLeaseWait, call.cancelled));
  tasks::LeaseTaskResponse response;
  response.set_lease_milliseconds(static_cast<int>(call.engine.scheduler().lease_time().count()));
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
  const std::vector<bool> wanted = call.engine.scheduler().Renew(worker, held);
  tasks::RenewLeasesResponse response;
  for (int i = 0; i < request.tasks_size(); ++i) {
    if (!wanted[i]) *response.add_unwanted() = request.tasks(i);
  }
  return response;
}

StatusOr<tasks::LeaveResponse> Dismiss(const CallContext& call,
                                       const tasks::LeaveRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  call.engine.scheduler().Dismiss(worker.name);
  return tasks::LeaveResponse();
}

StatusOr<tasks::FinishTaskResponse> Finish(const CallContext& call,
                                           const tasks::FinishTaskRequest& request) {
  ASSIGN_OR_RETURN(const engine::WorkerInfo worker, ParseWorker(request.worker()));
  StatusOr<std::string> result = request.result();
  if (!request.has_result()) result = Error(Code::kInternal, "{:.500}", request.failure());
  RETURN_IF_ERROR(
      call.engine.scheduler().Finish(worker.name, ParseTaskId(request.id()), std::move(result)));
  return tasks::FinishTaskResponse();
}

// A worker may read from a collection only while it has tasks. A replica has only its copy to tell.
Status CheckHasTasks(engine::Engine& engine, const std::string& name) {
  RETURN_IF_ERROR(rpc::CheckCollectionId(name));
  if (engine.indexer().IsIndexing(name)) return OkStatus();
  ASSIGN_OR_RETURN(const bool training, store::RunStore(engine.database()).AnyUnfinished(name));
  if (training) return OkStatus();
  const CollectionPointer collection = engine.collections().Open(name);
  ASSIGN_OR_RETURN(const auto counts,
                   store::GetCounts(engine.database(), name, /*by_label=*/false));
  ASSIGN_OR_RETURN(const bool is_current, engine::HasCurrentFeatures(*collection));
  if (counts.unindexed > 0 || (counts.images > 0 && !is_current)) return OkStatus();
  return Error(Code::kNotFound, "the collection has no unfinished run, and is not being indexed");
}

StatusOr<tasks::BatchGetPicturesResponse> GetPictures(
    const CallContext& call, const tasks::BatchGetPicturesRequest& request) {
  RETURN_IF_ERROR(CheckRange("the number of digests", request.digests_size(), rpc::kMaxBatchItems));
  RETURN_IF_ERROR(CheckHasTasks(call.engine, request.collection()));
  const store::ImageStore images(call.engine.database(), request.collection());
  tasks::BatchGetPicturesResponse response;
  for (const std::string& digest : request.digests())
    response.add_pictures(images.GetPicture(digest).value_or(""));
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
  BOCAGE_UNARY_METHOD(tasks, BatchGetPictures, kTaskInput, GetPictures)
  BOCAGE_UNARY_METHOD(tasks, GetBackbone, kTask, ReadBackbone)
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTaskService(CallDispatcher& dispatcher) {
  return std::make_unique<TaskService>(dispatcher);
}

}  // namespace bocage::coordinator
