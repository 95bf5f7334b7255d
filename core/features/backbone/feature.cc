#include "core/features/backbone/feature.h"

#include <numeric>

#include "core/base/random.h"

namespace bocage {
namespace {

// Unrelated pictures then lie about as far apart as they do by the usual descriptor.
constexpr float kDescriptorLength = 400;

// Fits any number of values into a vector, keeping their distances roughly. Its last byte stays
// zero, which says that a picture is not to be compared as a grey one.
similar::Vector Fold(std::span<const float> values) {
  std::vector<float> sums(similar::kDimensions - 1);
  // The mean of a rectified map is large, and says little.
  const float mean =
      std::accumulate(values.begin(), values.end(), 0.0F) / static_cast<float>(values.size());
  // A short vector is repeated, or its values would not fit a byte.
  const size_t count = values.size() * std::max<size_t>(1, sums.size() / values.size());
  Random signs(0, Purpose::kSketch);
  for (size_t i = 0; i < count; ++i) {
    const float value = values[i % values.size()] - mean;
    sums[i % sums.size()] += signs.Below(2) == 0 ? value : -value;
  }
  SetLength(sums, kDescriptorLength);
  similar::Vector vector{};
  std::ranges::transform(sums, vector.begin(), [](float sum) {
    return static_cast<uint8_t>(std::clamp(128.5F + sum, 0.0F, 255.0F));
  });
  return vector;
}

}  // namespace

StatusOr<BackboneFeature> BackboneFeature::Of(const Backbone& backbone, const Picture& picture) {
  ASSIGN_OR_RETURN(const FeatureMap map, backbone.Map(picture));
  const std::vector<float> pooled = map.Pool();
  // A class token alone ranks better than with the cells, which are mostly background.
  return BackboneFeature{
      {Fold(map.class_token.empty() ? pooled : map.class_token), similar::ChecksumOf(picture)},
      PooledVector::Of(pooled)};
}

}  // namespace bocage
