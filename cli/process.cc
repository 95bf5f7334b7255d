#include "cli/process.h"

#include <absl/synchronization/mutex.h>
#include <malloc.h>

namespace bocage::cli {

void TuneProcess() {
  // Each image takes and frees some megabytes. By default those go back to the system every time,
  // and clearing them again takes a sixth of a search.
  // NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  // Debian's Abseil tracks the order of all gRPC's locks, under one lock of its own.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

}  // namespace bocage::cli
