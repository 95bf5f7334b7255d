// Flags of the commands that take labels from folders.
#pragma once

#include "cli/flags/parser.h"

namespace bocage::cli {

inline CLI::Option* AddLabelDepth(CLI::App& command, int* depth) {
  constexpr int kMostLevels = 100;
  return AddNumber(
      command, "--label-depth", [=](int levels) { *depth = levels; }, 1, kMostLevels,
      "How many levels of folders name a class: 1 for cats/day1, 2 for animals/cats");
}

}  // namespace bocage::cli
