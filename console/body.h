#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <utility>

#include "core/base/status.h"

namespace bocage::console {

class Exchange;

// The bytes of bodies that all connections together may still take.
using BodyBudget = std::atomic<int64_t>;

// A request's body. It counts against a budget for as long as it lives, even once it is taken.
class Body {
 public:
  explicit Body(BodyBudget& budget) : budget_(budget) {}
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() { budget_ += charged_; }

  // `most_bytes` applies after decompression. A stated length that is too great is refused unread.
  Status Read(Exchange& exchange, int64_t most_bytes);

  std::string Take() { return std::move(bytes_); }

 private:
  Status CheckRoom(int64_t size, int64_t most_bytes) const;

  BodyBudget& budget_;
  int64_t charged_ = 0;
  std::string bytes_;
};

}  // namespace bocage::console
