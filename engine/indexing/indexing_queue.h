#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <chrono>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace bocage::engine {

enum class IndexingOutcome : uint8_t {
  kUnchanged,  // The image had its features, or is gone.
  kIndexed,
  kDamaged,     // Its stored picture is.
  kUnfinished,  // It still lacks a feature, as when it was replaced meanwhile.
};

struct IndexingProgress {
  int left = 0;
  int indexed = 0;
  std::vector<std::string> damaged_ids;
};

// Some images of one collection that are wanted indexed. The Indexer's mutex guards it.
struct IndexingJob {
  const std::string collection;
  IndexingProgress progress;
  Status error;  // The first that one of its images met. They are tried again all the same.
  bool cancelled = false;
  std::deque<std::string> ids;  // Those to take next. Another job's turn may have taken some.
};

// The images that wait to be indexed. Jobs take turns, and an image that several jobs want is
// indexed once. It stores nothing, and is not thread-safe.
class IndexingQueue {
 public:
  using Job = std::shared_ptr<IndexingJob>;

  struct Images {
    std::string collection;
    std::vector<std::string> ids;
  };

  void Add(const Job& job, std::span<const std::string> ids);
  // The job that a collection's images join when nobody waits for them.
  Job BackgroundJob(const std::string& collection);
  // Forgets the images that only this job wants, unless they have been taken.
  void Cancel(const Job& job);

  // From 1 to `limit` images of the job whose turn it is, if any job's are waiting and not paused.
  std::optional<Images> Take(size_t limit);
  // Passes a collection's jobs over for a while. Returns false if it is paused already.
  bool Pause(const std::string& collection, std::chrono::seconds time);
  // These two are for an image that was taken. An unfinished one waits again.
  void Settle(const std::string& collection, const std::string& id, IndexingOutcome outcome);
  void Fail(const std::string& collection, const std::string& id, const Status& cause);

  bool Has(const std::string& collection) const { return backlogs_.contains(collection); }
  size_t waiting() const { return waiting_; }
  size_t size() const { return waiting_ + taken_; }

 private:
  struct Entry {
    absl::InlinedVector<Job, 1> jobs;
    bool is_taken = false;
  };
  struct Backlog {
    absl::flat_hash_map<std::string, Entry> entries;  // By id.
    Job background;
    std::chrono::steady_clock::time_point paused_until;
  };

  bool IsPaused(const std::string& collection) const;
  void Append(const Job& job, const std::string& id);
  void Erase(const std::string& collection, const std::string& id);
  Entry* Find(const std::string& collection, const std::string& id);

  std::map<std::string, Backlog> backlogs_;  // By collection.
  std::list<Job> turns_;                     // The jobs whose `ids` are not empty.
  size_t waiting_ = 0;
  size_t taken_ = 0;
};

}  // namespace bocage::engine
