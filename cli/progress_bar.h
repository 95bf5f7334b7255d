#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace bocage::cli {

// One line on standard error, if that is a terminal, with the time left.
class ProgressBar {
 public:
  explicit ProgressBar(std::string activity);
  ~ProgressBar() { Erase(); }

  void Show(int64_t done, int64_t total);

  // Makes way for other output, until the next Show.
  static void Erase();

 private:
  std::string activity_;
  int64_t done_before_ = -1;  // A resumed run starts part way.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace bocage::cli
