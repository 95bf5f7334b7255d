#include "cli/spelling.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <vector>

namespace bocage::cli {
namespace {

// Levenshtein's distance, in which a swap of two neighbours is one edit too.
size_t CountEdits(std::string_view a, std::string_view b) {
  std::vector edits(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      size_t& least = edits[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      least = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                        edits[i - 1][j - 1] + size_t{a[i - 1] != b[j - 1]}});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        least = std::min(least, edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace

std::optional<std::string> ClosestWord(std::string_view typed, std::span<const std::string> words) {
  constexpr size_t kMinPrefix = 3;
  const size_t max_edits = typed.size() < 6 ? 1 : 2;
  const std::string wanted = absl::AsciiStrToLower(std::string(typed));
  std::optional<std::string> closest;
  size_t fewest = max_edits + 2;
  for (const std::string& word : words) {
    const std::string candidate = absl::AsciiStrToLower(word);
    size_t edits = CountEdits(wanted, candidate);
    if (edits > max_edits) {
      if (wanted.size() < kMinPrefix || !candidate.starts_with(wanted)) continue;
      edits = max_edits + 1;
    }
    if (edits >= fewest) continue;
    fewest = edits;
    closest = word;
  }
  return closest;
}

}  // namespace bocage::cli
