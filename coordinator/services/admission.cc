#include "coordinator/services/admission.h"

namespace bocage::coordinator {

Admission::Place Admission::Enter(Lane lane, int64_t request_bytes) {
  // The bound on calls is enough for small requests, which need not wait for a huge one.
  constexpr int64_t kSmall = 1'000'000;
  const int64_t bytes = request_bytes > kSmall ? request_bytes : 0;
  int& calls = calls_[static_cast<int>(lane)];
  {
    const std::lock_guard lock(mutex_);
    if (calls == most_calls_ || (bytes > 0 && bytes_ > 0 && bytes_ + bytes > most_bytes_)) {
      return nullptr;
    }
    ++calls;
    bytes_ += bytes;
  }
  return {&calls, [this, bytes](int* held) {
            const std::lock_guard lock(mutex_);
            --*held;
            bytes_ -= bytes;
          }};
}

}  // namespace bocage::coordinator
