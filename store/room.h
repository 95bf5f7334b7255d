#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>

#include "core/base/status.h"

namespace bocage::store {

// The free space on a database's disk. To delete takes room before it gives any, so a reserve file
// holds some back. Safe to use from many threads.
class Room {
 public:
  explicit Room(const std::filesystem::path& folder);

  uint64_t FreeBytes() const;

  // Fails unless this much is free, and the reserve is whole.
  Status Require(uint64_t bytes);

  // The same, but gives the reserve up if room is short.
  Status RequireWithReserve(uint64_t bytes);

 private:
  Status Check(uint64_t bytes) const;

  const std::filesystem::path folder_;
  const std::filesystem::path reserve_;
  std::mutex mutex_;
};

}  // namespace bocage::store
