#include <algorithm>

#include "core/features/feature.h"
#include "core/features/keypoints/index.h"
#include "core/features/signature/index.h"
#include "core/features/similar/index.h"

namespace bocage {
namespace {

std::vector<Extractor>& ExtractorRegistry() {
  static std::vector<Extractor> extractors = {
      Extractor::For<similar::Index>(kSimilarFeature, 1, /*preload=*/true),
      Extractor::For<keypoints::Index>(kKeypointsFeature, 2, /*preload=*/true),
      Extractor::For<HistogramIndex>(kSignatureFeature, 1, /*preload=*/false),
  };
  return extractors;
}

}  // namespace

std::span<const Extractor> Extractors() { return ExtractorRegistry(); }

bool RegisterExtractor(Extractor extractor) {
  ExtractorRegistry().push_back(std::move(extractor));
  return true;
}

const Extractor* FindExtractor(std::string_view name) {
  const auto found = std::ranges::find(Extractors(), name, &Extractor::name);
  return found == Extractors().end() ? nullptr : &*found;
}

}  // namespace bocage
