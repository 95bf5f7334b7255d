#include "cli/cores.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace bocage::cli {
namespace {

namespace fs = std::filesystem;

// A control group's quota and period share a file in version 2, and have one each in version 1.
double CoresAllowedBy(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

int CountCores(const fs::path& root) {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : std::thread::hardware_concurrency();
  const fs::path groups = root / "sys/fs/cgroup";
  cores = std::min({cores, CoresAllowedBy(groups), CoresAllowedBy(groups / "cpu")});
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    if (!line.starts_with("0::/")) continue;
    for (fs::path group = line.substr(4); !group.empty(); group = group.parent_path()) {
      cores = std::min(cores, CoresAllowedBy(groups / group));
    }
  }
  return std::max(1, static_cast<int>(std::ceil(cores)));
}

}  // namespace bocage::cli
