#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bocage::cli {

// The word that was probably meant: one that is a slip or two away, or else one that starts with
// what was typed. Case does not count, and ties go to the earlier word.
std::optional<std::string> ClosestWord(std::string_view typed, std::span<const std::string> words);

}  // namespace bocage::cli
