#include "store/replication_log.h"

#include <utility>

namespace bocage::store {

void ReplicationLog::Append(Batch write, Position reached) {
  const size_t bytes = write.CountBytes();
  const std::lock_guard lock(mutex_);
  entries_.push_back({std::make_shared<const Batch>(std::move(write)), reached, bytes});
  bytes_ += bytes;
  for (; bytes_ > max_bytes_ && entries_.size() > 1; entries_.pop_front()) {
    start_ = entries_.front().reached;
    bytes_ -= entries_.front().bytes;
  }
  appended_.notify_all();
}

bool ReplicationLog::Holds(Position position) const {
  if (position.sequence <= start_.sequence) return position == start_;
  const uint64_t index = position.sequence - start_.sequence - 1;
  return index < entries_.size() && entries_[index].reached == position;
}

std::optional<ReplicationLog::Excerpt> ReplicationLog::After(Position position,
                                                             std::chrono::milliseconds timeout) {
  constexpr size_t kEnoughBytes = 4'000'000;
  std::unique_lock lock(mutex_);
  appended_.wait_for(lock, timeout, [&] {
    return position != (entries_.empty() ? start_ : entries_.back().reached);
  });
  if (!Holds(position)) return std::nullopt;
  Excerpt excerpt{.end = position};
  size_t next = position.sequence - start_.sequence;
  for (size_t bytes = 0; next < entries_.size() && bytes < kEnoughBytes; ++next) {
    excerpt.writes.push_back(entries_[next].write);
    excerpt.end = entries_[next].reached;
    bytes += entries_[next].bytes;
  }
  return excerpt;
}

}  // namespace bocage::store
