#include "core/signature/options.h"

#include <algorithm>

#include "core/signature/levenshtein.h"

namespace bocage {

Status SignatureOptions::Validate() const {
  const bool is_levenshtein = distance == SignatureDistance::kLevenshtein;
  const int most = is_levenshtein ? kMostLevenshteinPoints : kMostPoints;
  if (points < 0 || points > most) {
    return Error(Code::kInvalidArgument, "points must be from 1 to {}{}, not {}", most,
                 is_levenshtein ? " for the Levenshtein distance" : "", points);
  }
  if (levels < 1 || levels > kSignatureLevels) {
    return Error(Code::kInvalidArgument, "levels must be from 1 to {}, not {}", kSignatureLevels,
                 levels);
  }
  return OkStatus();
}

std::span<const Symbol> SignatureOptions::Head(const Signature& signature, int level) const {
  const int usual =
      distance == SignatureDistance::kLevenshtein ? kDefaultLevenshteinPoints : kMostPoints;
  const std::span string(signature.strings[level]);
  return string.first(std::min<size_t>(string.size(), points == 0 ? usual : points));
}

}  // namespace bocage
