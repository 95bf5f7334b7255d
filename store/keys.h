// The layout of keys, which docs/storage.md describes. For this folder and its tests.
#pragma once

#include <fmt/core.h>

#include <charconv>
#include <string>
#include <string_view>

namespace bocage::store {

inline constexpr std::string_view kFormatKey = "#format";
inline constexpr std::string_view kPositionKey = "#position";

enum class Table : char {
  kCollections = 'c',
  kImages = 'i',
  kSignatures = 's',
  kDescriptors = 'd',
  kKeypoints = 'k',
  kEmbeddings = 'e',
  kFeatures = 'f',
  kCounts = 'q',
  kCosts = 'o',
  kDismissals = 'x',
  kPictures = 'p',
  kPictureUses = 'u',
  kPicturesLeft = 'l',
  kBackbones = 'v',
  kBackboneBytes = 'w',
  kModels = 'm',
  kModelBytes = 'b',
  kRuns = 'r',
  kOpenRuns = 'a',
  kRunInputs = 'n',
  kModelOrigins = 'g',
  kTaskResults = 't',
};

inline std::string Key(Table table) { return {static_cast<char>(table)}; }

inline std::string Key(Table table, std::string_view collection, std::string_view rest = {}) {
  return fmt::format("{}{}/{}", static_cast<char>(table), collection, rest);
}

// Numbers have a fixed width, so that keys sort as they do.
inline std::string NumberInKey(int number) { return fmt::format("{:010}", number); }

inline std::string Key(Table table, std::string_view collection, int number) {
  return Key(table, collection, NumberInKey(number));
}

inline int ParseNumberInKey(std::string_view digits) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

}  // namespace bocage::store
