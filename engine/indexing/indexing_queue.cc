#include "engine/indexing/indexing_queue.h"

#include <algorithm>
#include <utility>

namespace bocage::engine {

void IndexingQueue::Append(const Job& job, const std::string& id) {
  if (job->ids.empty()) turns_.push_back(job);
  job->ids.push_back(id);
}

IndexingQueue::Entry* IndexingQueue::Find(const std::string& collection, const std::string& id) {
  const auto backlog = backlogs_.find(collection);
  if (backlog == backlogs_.end()) return nullptr;
  const auto entry = backlog->second.entries.find(id);
  return entry == backlog->second.entries.end() ? nullptr : &entry->second;
}

void IndexingQueue::Erase(const std::string& collection, const std::string& id) {
  auto& entries = backlogs_.at(collection).entries;
  --(entries.at(id).is_taken ? taken_ : waiting_);
  entries.erase(id);
  if (entries.empty()) backlogs_.erase(collection);
  if (size() > 0) return;
  for (const Job& job : std::exchange(turns_, {})) job->ids.clear();
}

void IndexingQueue::Add(const Job& job, std::span<const std::string> ids) {
  for (const std::string& id : ids) {
    const auto [place, is_new] = backlogs_[job->collection].entries.try_emplace(id);
    Entry& entry = place->second;
    waiting_ += size_t{is_new};
    if (std::ranges::count(entry.jobs, job) > 0) continue;
    entry.jobs.push_back(job);
    ++job->progress.left;
    if (!entry.is_taken) Append(job, id);
  }
}

IndexingQueue::Job IndexingQueue::BackgroundJob(const std::string& collection) {
  Job& job = backlogs_[collection].background;
  if (job == nullptr) job = std::make_shared<IndexingJob>(collection);
  return job;
}

void IndexingQueue::Cancel(const Job& job) {
  job->cancelled = true;
  turns_.remove(job);
  for (const std::string& id : std::exchange(job->ids, {})) {
    Entry* const entry = Find(job->collection, id);
    if (entry != nullptr && !entry->is_taken &&
        std::ranges::all_of(entry->jobs, &IndexingJob::cancelled)) {
      Erase(job->collection, id);
    }
  }
}

bool IndexingQueue::IsPaused(const std::string& collection) const {
  const auto backlog = backlogs_.find(collection);
  return backlog != backlogs_.end() &&
         std::chrono::steady_clock::now() < backlog->second.paused_until;
}

bool IndexingQueue::Pause(const std::string& collection, std::chrono::seconds time) {
  if (IsPaused(collection)) return false;
  backlogs_.at(collection).paused_until = std::chrono::steady_clock::now() + time;
  return true;
}

std::optional<IndexingQueue::Images> IndexingQueue::Take(size_t limit) {
  Images images;
  while (images.ids.empty()) {
    const auto turn =
        std::ranges::find_if(turns_, [this](const Job& job) { return !IsPaused(job->collection); });
    if (turn == turns_.end()) return std::nullopt;
    const Job job = std::move(*turn);
    turns_.erase(turn);
    images.collection = job->collection;
    for (; !job->ids.empty() && images.ids.size() < limit; job->ids.pop_front()) {
      Entry* const entry = Find(job->collection, job->ids.front());
      if (entry != nullptr && !std::exchange(entry->is_taken, true))
        images.ids.push_back(std::move(job->ids.front()));
    }
    if (!job->ids.empty()) turns_.push_back(job);
  }
  waiting_ -= images.ids.size();
  taken_ += images.ids.size();
  return images;
}

void IndexingQueue::Settle(const std::string& collection, const std::string& id,
                           IndexingOutcome outcome) {
  Entry& entry = *Find(collection, id);
  for (const Job& job : entry.jobs) {
    if (job->cancelled) continue;
    if (outcome == IndexingOutcome::kUnfinished) {
      Append(job, id);
      entry.is_taken = false;
      continue;
    }
    --job->progress.left;
    job->progress.indexed += int{outcome == IndexingOutcome::kIndexed};
    if (outcome == IndexingOutcome::kDamaged) job->progress.damaged_ids.push_back(id);
  }
  if (entry.is_taken) return Erase(collection, id);
  --taken_;
  ++waiting_;
}

void IndexingQueue::Fail(const std::string& collection, const std::string& id,
                         const Status& cause) {
  for (const Job& job : Find(collection, id)->jobs) job->error.Update(cause);
  Settle(collection, id, IndexingOutcome::kUnfinished);
}

}  // namespace bocage::engine
