#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>

namespace bocage::coordinator {

// Bounds the calls that a server has in hand. Past the bound a quick refusal serves callers better
// than a queue, whose every answer would come late.
class Admission {
 public:
  // Each has places of its own, so that neither can starve the other.
  enum class Lane : uint8_t { kQueries, kChanges };

  // Frees its place when it goes.
  using Place = std::shared_ptr<void>;

  Admission(int most_calls, int64_t most_bytes)
      : most_calls_(most_calls), most_bytes_(most_bytes) {}

  // Null if there is no room. A request of any size has room when it is the only large one.
  Place Enter(Lane lane, int64_t request_bytes);

 private:
  const int most_calls_;
  const int64_t most_bytes_;
  std::mutex mutex_;
  std::array<int, 2> calls_{};
  int64_t bytes_ = 0;
};

}  // namespace bocage::coordinator
