#include "worker/worker.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <list>
#include <thread>
#include <utility>

#include "core/features/indexing_task.h"
#include "monitoring/log.h"
#include "monitoring/metrics.h"
#include "onnx/backbone.h"
#include "rpc/backoff.h"
#include "worker/compute.h"
#include "worker/link.h"
#include "worker/picture_fetcher.h"

namespace bocage::worker {
namespace {

using cluster::v1::TaskId;
using monitoring::Level;

constexpr int kYieldingNiceness = 10;
constexpr int kRenewalsPerLease = 4;
// Also how soon a worker hears that a task is no longer wanted.
constexpr int kMaxRenewalMs = 500;

bool AreSame(const TaskId& a, const TaskId& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

}  // namespace

class Worker::Impl {
 public:
  Impl(const std::shared_ptr<grpc::Channel>& coordinator, Options options)
      : options_(std::move(options)), link_(coordinator, options_.threads, options_.remote) {
    if (options_.metrics != nullptr) {
      count_task_ = options_.metrics->AddCounter("worker_tasks_total", "Tasks ended, by outcome.");
    }
    for (int i = 0; i < options_.threads; ++i) threads_.emplace_back([this] { Work(); });
    renewing_ = std::jthread([this] { KeepLeases(); });
  }

  ~Impl() {
    stop_.request_stop();
    // Now, since a thread may be deep in a task that another worker could start on.
    if (options_.threads > 0) link_.Leave().IgnoreError();
  }

  bool in_contact() const { return link_.in_contact(); }

 private:
  struct Held {
    TaskId id;
    std::stop_source abandon;
  };

  void Work() {
    if (options_.yielding) setpriority(PRIO_PROCESS, gettid(), kYieldingNiceness);
    while (!stop_.stop_requested()) {
      const StatusOr<cluster::v1::LeaseTaskResponse> lease = link_.Lease(stop_.get_token());
      if (!lease.ok()) {
        HandleRefusal(lease.status());
        continue;
      }
      renewal_ms_ = std::clamp(lease->lease_milliseconds() / kRenewalsPerLease, 1, kMaxRenewalMs);
      lease->has_task() ? Hold(lease->task()) : FreeMemory();
    }
  }

  void FreeMemory() {
    cache_.Trim();
    if (const std::lock_guard lock(mutex_); !held_.empty()) return;
    pictures_.ClearCache();
    if (const std::unique_lock lock(backbone_mutex_, std::try_to_lock); lock) backbones_.clear();
    malloc_trim(0);
  }

  void HandleRefusal(const Status& status) {
    if (absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
        absl::IsFailedPrecondition(status) || absl::IsUnimplemented(status)) {
      if (stop_.request_stop() && options_.on_refusal) options_.on_refusal(status);
    } else if (rpc::Sleep(std::chrono::seconds(1), stop_.get_token())) {
      Log(Level::kWarning, "got no task, and will keep asking", {{"cause", status}});
    }
  }

  void Hold(const cluster::v1::Task& task) {
    std::stop_source abandon;
    const std::stop_callback on_stop(stop_.get_token(), [&] { abandon.request_stop(); });
    std::unique_lock lock(mutex_);
    const auto held = held_.insert(held_.end(), {task.id(), abandon});
    lock.unlock();
    const std::string outcome = Perform(task, abandon.get_token());
    if (count_task_) count_task_({{"outcome", outcome}});
    lock.lock();
    held_.erase(held);
  }

  std::string Perform(const cluster::v1::Task& task, const std::stop_token& abandoned) {
    const TaskId& id = task.id();
    const auto report = [&](Level level, const std::string& outcome, const Status& cause = {}) {
      Log(level, "a task ended",
          {{"outcome", outcome},
           {"collection", id.collection()},
           {"run", id.run()},
           {"task", TaskName{id.kind(), id.number()}.ToString()},
           {"cause", cause}});
      return outcome;
    };
    // Tasks fetch pictures throughout, so this is also where an abandoned one is stopped.
    const auto fetch = [&](auto digests) -> StatusOr<std::vector<std::string>> {
      if (abandoned.stop_requested()) return Error(Code::kCancelled, "the task was abandoned");
      return pictures_.Fetch(id, digests, abandoned);
    };
    const auto load = [&](const std::string& digest) {
      return LoadBackbone(id, digest, abandoned);
    };
    const TaskResources resources{fetch, cache_, load};
    StatusOr<std::string> result = Guarded([&] {
      return options_.compute ? options_.compute(task, resources) : Compute(task, resources);
    });
    if (abandoned.stop_requested()) return report(Level::kInfo, "abandoned");
    Status status = result.status();
    // Not `abandoned`: storing the result makes the task unwanted, which would cancel this call.
    status.Update(link_.Finish(id, std::move(result), stop_.get_token()));
    // A thread finishes several of these a second.
    const Level level = id.kind() == kIndexingTaskKind ? Level::kDebug : Level::kInfo;
    if (status.ok()) return report(level, "finished");
    return stop_.stop_requested() ? report(Level::kInfo, "abandoned")
                                  : report(Level::kWarning, "failed", status);
  }

  // Keeps the last few until the worker is idle, as collections take turns. One thread fetches each
  // for all.
  StatusOr<BackbonePointer> LoadBackbone(const TaskId& task, const std::string& digest,
                                         const std::stop_token& abandoned) {
    constexpr size_t kMaxBackbones = 3;
    const std::lock_guard lock(backbone_mutex_);
    ASSIGN_OR_RETURN(BackbonePointer backbone, onnx::LoadBackbone(digest, [&] {
                       return link_.FetchBackbone(task.collection(), digest, abandoned);
                     }));
    backbones_.remove(backbone);
    backbones_.push_front(backbone);
    if (backbones_.size() > kMaxBackbones) backbones_.pop_back();
    return backbone;
  }

  void KeepLeases() {
    while (rpc::Sleep(std::chrono::milliseconds(renewal_ms_), stop_.get_token())) {
      std::unique_lock lock(mutex_);
      std::vector<TaskId> ids(held_.size());
      std::ranges::transform(held_, ids.begin(), &Held::id);
      lock.unlock();
      if (ids.empty()) continue;
      const auto renewed = link_.Renew(ids);
      if (!renewed.ok()) continue;
      lock.lock();
      for (Held& held : held_) {
        const auto is_this = [&](const TaskId& id) { return AreSame(id, held.id); };
        if (std::ranges::any_of(renewed->unwanted(), is_this)) held.abandon.request_stop();
      }
    }
  }

  const Options options_;
  Link link_;
  InputCache cache_;
  PictureFetcher pictures_{link_, options_};
  std::mutex backbone_mutex_;
  std::list<BackbonePointer> backbones_;
  monitoring::Metrics::Counter count_task_;
  std::stop_source stop_;
  std::atomic<int> renewal_ms_ = 100;
  std::mutex mutex_;
  std::list<Held> held_;
  std::vector<std::jthread> threads_;
  std::jthread renewing_;
};

Worker::Worker(const std::shared_ptr<grpc::Channel>& coordinator, Options options)
    : impl_(std::make_unique<Impl>(coordinator, std::move(options))) {}

Worker::~Worker() = default;

bool Worker::in_contact() const { return impl_->in_contact(); }

}  // namespace bocage::worker
