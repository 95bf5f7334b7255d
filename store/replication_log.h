#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "store/batch.h"

namespace bocage::store {

// A point in a database's history.
struct Position {
  bool operator==(const Position&) const = default;

  uint64_t sequence = 0;
  uint64_t nonce = 0;  // Random, so that diverged histories differ at equal sequence numbers.
};

// A database's latest writes, kept in memory for replicas. Safe to use from many threads.
class ReplicationLog {
 public:
  struct Excerpt {
    std::vector<std::shared_ptr<const Batch>> writes;
    Position end;
  };

  // Keeps the last write whatever its size, and earlier ones up to `max_bytes`.
  ReplicationLog(Position start, size_t max_bytes) : start_(start), max_bytes_(max_bytes) {}

  void Append(Batch write, Position reached);

  // Some megabytes of the writes after `position`, waiting up to `timeout` for one. Nothing if
  // the backlog does not hold that position.
  std::optional<Excerpt> After(Position position, std::chrono::milliseconds timeout);

 private:
  struct Entry {
    std::shared_ptr<const Batch> write;
    Position reached;
    size_t bytes;
  };

  bool Holds(Position position) const;

  std::mutex mutex_;
  std::condition_variable appended_;
  Position start_;  // Before the first entry.
  std::deque<Entry> entries_;
  size_t bytes_ = 0;
  const size_t max_bytes_;
};

}  // namespace bocage::store
