#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace bocage::worker {

// Uninitialised items, in huge pages where the system has them. For hundreds of megabytes that are
// read at random, small pages would add a tenth to training.
template <typename T>
  requires std::is_trivial_v<T>
class LargeArray {
 public:
  explicit LargeArray(size_t size) : size_(size) {
    constexpr size_t kHugePage = 2 << 20;
    const size_t bytes = (size * sizeof(T) / kHugePage + 1) * kHugePage;
    items_.reset(static_cast<T*>(std::aligned_alloc(kHugePage, bytes)));
    if (items_ == nullptr) throw std::bad_alloc();
    madvise(items_.get(), bytes, MADV_HUGEPAGE);
  }

  T& operator[](size_t index) { return items_.get()[index]; }
  std::span<const T> items() const { return {items_.get(), size_}; }

 private:
  size_t size_;
  std::unique_ptr<T, void (*)(void*)> items_{nullptr, std::free};
};

}  // namespace bocage::worker
