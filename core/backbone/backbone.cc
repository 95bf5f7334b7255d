#include "core/backbone/backbone.h"

#include <algorithm>
#include <cmath>

#include "core/image/resize.h"

namespace bocage {

void SetLength(std::span<float> vector, float length) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  if (squares == 0) return;
  const double scale = length / std::sqrt(squares);
  for (float& value : vector) value = static_cast<float>(value * scale);
}

std::vector<float> FeatureMap::Pool() const {
  std::vector<float> vector(channels);
  for (size_t first = 0; first < cells.size(); first += channels) {
    for (int i = 0; i < channels; ++i) vector[i] += cells[first + i];
  }
  vector.insert(vector.end(), class_token.begin(), class_token.end());
  const float length = class_token.empty() ? 1 : std::sqrt(0.5F);
  SetLength(std::span(vector).first(channels), length);
  SetLength(std::span(vector).subspan(channels), length);
  return vector;
}

StatusOr<FeatureMap> Backbone::Map(const Picture& picture, float scale) const {
  const auto scaled = [&](int side) {
    if (scale == 1 || !takes_any_size()) return side;
    const float cells = scale * static_cast<float>(side) / static_cast<float>(shape_.stride);
    return shape_.stride * std::max(1, static_cast<int>(std::ceil(cells)));
  };
  return Run(Resize(picture, scaled(shape_.width), scaled(shape_.height)));
}

}  // namespace bocage
