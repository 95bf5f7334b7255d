// Jobs, and the threads that compute and store. indexer_tasks.cc has the workers' side.
#include "engine/indexing/indexer.h"

#include <algorithm>
#include <random>
#include <utility>

#include "monitoring/log.h"

namespace bocage::engine {
namespace {

std::string RandomEpoch() {
  std::random_device entropy;
  return Encode(std::uniform_int_distribution<uint64_t>()(entropy));
}

}  // namespace

Indexer::Indexer(CollectionRegistry& collections, Scheduler& scheduler)
    : collections_(collections),
      scheduler_(scheduler),
      epoch_(RandomEpoch()),
      board_(scheduler.lease_time()) {}

void Indexer::Enqueue(const Job& job, std::span<const std::string> ids) {
  if (queue_.size() == 0) last_attended_ = Clock::now();
  queue_.Add(job, ids);
  changed_.notify_all();
  if (storing_.joinable()) return;
  storing_ = std::jthread(std::bind_front(&Indexer::RunStoring, this));
  computing_ = std::jthread(std::bind_front(&Indexer::RunComputing, this));
}

void Indexer::Add(const Job& job, std::span<const std::string> ids) {
  if (ids.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    Enqueue(job, ids);
  }
  scheduler_.NotifyWorkers();
}

void Indexer::AddInBackground(const std::string& collection, std::span<const std::string> ids) {
  if (ids.empty()) return;
  {
    const std::lock_guard lock(mutex_);
    Enqueue(queue_.BackgroundJob(collection), ids);
  }
  scheduler_.NotifyWorkers();
}

void Indexer::Cancel(const Job& job) {
  const std::lock_guard lock(mutex_);
  queue_.Cancel(job);
}

StatusOr<IndexingProgress> Indexer::Poll(const Job& job) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(job->error);
  IndexingProgress& progress = job->progress;
  return IndexingProgress{progress.left, progress.indexed, std::exchange(progress.damaged_ids, {})};
}

Status Indexer::Await(const Job& job, const std::function<void(const IndexingProgress&)>& report,
                      const Cancelled& cancelled) {
  constexpr std::chrono::seconds kHeartbeat(1);
  for (;;) {
    ASSIGN_OR_RETURN(const IndexingProgress progress, Poll(job));
    report(progress);
    if (progress.left == 0) return OkStatus();
    const Clock::time_point next_report = Clock::now() + kHeartbeat;
    const auto has_news = [&] {
      return job->progress.left != progress.left || !job->error.ok() || Clock::now() > next_report;
    };
    for (bool is_due = false; !is_due;) {
      if (cancelled()) return CancelledError();
      std::unique_lock lock(mutex_);
      is_due = changed_.wait_for(lock, kCancellationPeriod, has_news);
    }
  }
}

bool Indexer::IsIndexing(const std::string& collection) {
  const std::lock_guard lock(mutex_);
  return queue_.Has(collection);
}

size_t Indexer::CountQueuedImages() {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

void Indexer::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const auto& [number, task] : std::exchange(tasks_, {})) {
    board_.Remove(number);
    for (const std::string& id : task.images.ids)
      queue_.Settle(task.images.collection, id, IndexingOutcome::kUnfinished);
  }
}

std::optional<IndexingQueue::Images> Indexer::TakeWaiting(size_t limit) {
  // Bounds the memory of results that come faster than the disk takes them.
  constexpr size_t kMaxUnstoredImages = 8192;
  return unstored_images_ < kMaxUnstoredImages ? queue_.Take(limit) : std::nullopt;
}

std::optional<IndexingQueue::Images> Indexer::TakeUnattended(bool has_workers) {
  constexpr size_t kImagesTakenAtOnce = 128;
  // Workers that are connected may all be deep in long tasks of training.
  const auto patience = scheduler_.lease_time() / 10;
  const Clock::time_point now = Clock::now();
  board_.Expire(now);
  if (has_workers && !closed_ && (board_.CountLeased() > 0 || now < last_attended_ + patience))
    return std::nullopt;
  if (const std::optional<int> number = board_.LeaseFree("", {}, now)) {
    board_.Remove(*number);
    return std::move(tasks_.extract(*number).mapped().images);
  }
  return TakeWaiting(kImagesTakenAtOnce);
}

void Indexer::RunComputing(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds kPollInterval(50);
  while (!stop.stop_requested()) {
    const bool has_workers = !scheduler_.ConnectedWorkers().empty();
    std::unique_lock lock(mutex_);
    std::optional<IndexingStep> step;
    std::optional<IndexingQueue::Images> images;
    if (to_compute_.empty()) {
      images = TakeUnattended(has_workers);
    } else {
      step = std::move(to_compute_.front());
      to_compute_.pop_front();
      images = {step->collection().name(), step->ids()};
    }
    if (!images) {
      const auto has_images = [this] { return queue_.size() > 0; };
      if (has_images()) {
        changed_.wait_for(lock, kPollInterval);
      } else {
        changed_.wait(lock, stop, has_images);
      }
      continue;
    }
    lock.unlock();
    const Status computed = Guarded([&]() -> Status {
      if (!step) {
        ASSIGN_OR_RETURN(step,
                         IndexingStep::Read(collections_.Open(images->collection), images->ids));
      }
      return step->Compute([&] { return stop.stop_requested(); });
    });
    lock.lock();
    if (stop.stop_requested()) return;
    step&& computed.ok() ? HandToStoring(*std::move(step)) : Fail(*images, computed);
  }
}

void Indexer::HandToStoring(IndexingStep step) {
  unstored_images_ += step.size();
  to_store_.push_back(std::move(step));
  changed_.notify_all();
}

void Indexer::Fail(const IndexingQueue::Images& images, const Status& cause) {
  constexpr std::chrono::seconds kPause(2);
  if (queue_.Pause(images.collection, kPause)) {
    Log(monitoring::Level::kError, "cannot index some images, and will try again",
        {{"collection", images.collection}, {"cause", cause}});
  }
  for (const std::string& id : images.ids) queue_.Fail(images.collection, id, cause);
  changed_.notify_all();
}

// All that has come for a collection shares one synced write, and no worker waits for it.
void Indexer::RunStoring(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !to_store_.empty(); }) &&
         !stop.stop_requested()) {
    Collection& collection = to_store_.front().collection();
    lock.unlock();
    // A collection that is locked for long goes behind the others.
    StatusOr<Lock> writes = collection.LockWrites([] { return true; });
    lock.lock();
    std::list<IndexingStep> steps;
    for (auto next = to_store_.begin(); next != to_store_.end();) {
      const auto step = next++;
      if (&step->collection() == &collection) steps.splice(steps.end(), to_store_, step);
    }
    if (!writes.ok()) {
      to_store_.splice(to_store_.end(), steps);
      continue;
    }
    lock.unlock();
    Store(*writes, steps);
    writes->unlock();
    lock.lock();
  }
}

void Indexer::Store(const Lock& writes, std::list<IndexingStep>& steps) {
  Collection& collection = steps.front().collection();
  IndexingQueue::Images images{collection.name()};
  for (const IndexingStep& step : steps)
    std::ranges::move(step.ids(), std::back_inserter(images.ids));
  std::vector<IndexingOutcome> outcomes;
  const Status stored = Guarded([&]() -> Status {
    store::Batch batch;
    for (IndexingStep& step : steps) {
      ASSIGN_OR_RETURN(const auto staged, step.Stage(writes, batch));
      std::ranges::copy(staged, std::back_inserter(outcomes));
    }
    return collection.Commit(writes, std::move(batch));
  });
  // With the collection still locked, or this could settle an image that has been added anew.
  const std::lock_guard lock(mutex_);
  unstored_images_ -= images.ids.size();
  if (!stored.ok()) return Fail(images, stored);
  for (size_t i = 0; i < outcomes.size(); ++i)
    queue_.Settle(images.collection, images.ids[i], outcomes[i]);
  changed_.notify_all();
}

}  // namespace bocage::engine
