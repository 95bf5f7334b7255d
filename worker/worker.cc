#include "worker/worker.h"

#include <grpcpp/channel.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <utility>

#include "bocage/cluster/v1/tasks.grpc.pb.h"
#include "imaging/encode.h"
#include "rpc/errors.h"
#include "worker/jobs.h"

namespace bocage::worker {
namespace {

namespace tasks = cluster::v1;

constexpr std::chrono::seconds kCallTime(120);
constexpr std::chrono::seconds kRetryPause(1);

struct Call : grpc::ClientContext {
  Call() { set_deadline(std::chrono::system_clock::now() + kCallTime); }
};

void Pause(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, kRetryPause, [] { return false; });
}

// One thread of a worker.
class TaskLoop {
 public:
  TaskLoop(const std::shared_ptr<grpc::Channel>& coordinator, std::string address, std::string name,
           MaterialCache& cache)
      : stub_(coordinator), address_(std::move(address)), name_(std::move(name)), cache_(cache) {}

  void Run(const std::stop_token& stop) {
    bool reachable = true;
    while (true) {
      const StatusOr<tasks::LeaseTaskResponse> lease = Lease(stop);
      if (lease.ok() && lease->has_task()) {
        Perform(lease->task());
      } else {
        cache_.Trim();
      }
      if (stop.stop_requested()) return;
      if (lease.ok() != std::exchange(reachable, lease.ok())) ReportContact(lease.status());
      if (!reachable) Pause(stop);
    }
  }

 private:
  void ReportContact(const Status& status) const {
    if (status.ok()) {
      spdlog::info("{}: reached the coordinator at {}", name_, address_);
    } else {
      spdlog::warn(
          "{}: cannot reach the coordinator at {}, and will keep trying; is `bocage serve` "
          "running there? ({})",
          name_, address_, MessageOf(status));
    }
  }

  StatusOr<tasks::LeaseTaskResponse> Lease(const std::stop_token& stop) {
    Call call;
    const std::stop_callback cancel(stop, [&] { call.TryCancel(); });
    tasks::LeaseTaskRequest request;
    request.set_worker(name_);
    tasks::LeaseTaskResponse response;
    RETURN_IF_ERROR(rpc::FromGrpc(stub_.LeaseTask(&call, request, &response)));
    return response;
  }

  void Perform(const tasks::Task& task) {
    StatusOr<std::string> result =
        Compute(task, [&](auto digests) { return Fetch(task.id().collection(), digests); }, cache_);
    tasks::FinishTaskRequest request;
    *request.mutable_id() = task.id();
    if (result.ok()) {
      request.set_result(*std::move(result));
    } else {
      request.set_failure(MessageOf(result.status()));
    }
    Call call;
    tasks::FinishTaskResponse response;
    const Status sent = rpc::FromGrpc(stub_.FinishTask(&call, request, &response));
    const std::string what = fmt::format("task {} of run {}", task.id().index(), task.id().run());
    if (!sent.ok()) {
      spdlog::warn("{}: {} was not taken back: {}", name_, what, MessageOf(sent));
    } else if (request.has_result()) {
      spdlog::info("{}: finished {}", name_, what);
    }
  }

  StatusOr<std::vector<Picture>> Fetch(const std::string& collection,
                                       std::span<const std::string> digests) {
    tasks::BatchGetPicturesRequest request;
    request.set_collection(collection);
    request.mutable_digests()->Assign(digests.begin(), digests.end());
    Call call;
    tasks::BatchGetPicturesResponse response;
    RETURN_IF_ERROR(rpc::FromGrpc(stub_.BatchGetPictures(&call, request, &response)));
    std::vector<Picture> pictures;
    for (const std::string& packed : response.pictures()) {
      ASSIGN_OR_RETURN(pictures.emplace_back(), imaging::UnpackPicture(packed));
    }
    return pictures;
  }

  tasks::TaskService::Stub stub_;
  std::string address_;
  std::string name_;
  MaterialCache& cache_;
};

}  // namespace

Worker::Worker(const std::shared_ptr<grpc::Channel>& coordinator, const std::string& address,
               int threads) {
  for (int i = 1; i <= threads; ++i) {
    threads_.emplace_back([=, this](const std::stop_token& stop) {
      TaskLoop(coordinator, address, fmt::format("worker {}.{}", getpid(), i), cache_).Run(stop);
    });
  }
}

Worker::~Worker() {
  // All at once: a thread that had not heard yet would take another task.
  for (std::jthread& thread : threads_) thread.request_stop();
}

}  // namespace bocage::worker
