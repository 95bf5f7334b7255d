#include "cli/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "cli/text.h"

namespace bocage::cli {
namespace {

constexpr int64_t kBarWidth = 24;
constexpr const char* kEraseLine = "\r\x1b[K";

bool is_drawn = false;

}  // namespace

ProgressBar::ProgressBar(std::string activity) : activity_(std::move(activity)) {}

void ProgressBar::Show(int64_t done, int64_t total) {
  if (isatty(STDERR_FILENO) == 0 || total == 0) return;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  const int64_t filled = kBarWidth * std::min(done, total) / total;
  std::string line = fmt::format("{} {:━<{}}{:·<{}} {}/{}", activity_, "", filled, "",
                                 kBarWidth - filled, done, total);
  if (done > 0) {
    const double left =
        spent.count() * static_cast<double>(total - done) / static_cast<double>(done);
    line += fmt::format(", {} left", Duration(left));
  }
  fmt::print(stderr, "{}{}", kEraseLine, line);
  is_drawn = true;
}

void ProgressBar::Erase() {
  if (std::exchange(is_drawn, false)) std::fputs(kEraseLine, stderr);
}

}  // namespace bocage::cli
