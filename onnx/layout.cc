#include "onnx/layout.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "onnx/preprocessing.h"

namespace bocage::onnx {
namespace {

constexpr int kMinChannels = 2;
constexpr int kMaxLeadingTokens = 8;
constexpr float kMaxValue = 1e15F;

// The patch size that accounts for the most tokens.
std::optional<Layout> OfTokens(int64_t tokens, int channels, int width, int height) {
  for (int stride = 1; stride <= std::min(width, height); ++stride) {
    const int64_t leading = tokens - int64_t{width / stride} * (height / stride);
    if (leading < 0 || leading > kMaxLeadingTokens) continue;
    // Some sizes give one grid, of which the largest leaves the least of the picture out.
    stride = std::min(width / (width / stride), height / (height / stride));
    return Layout{Layout::Kind::kTokens, channels, stride, static_cast<int>(leading)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Layout> Layout::Of(const Tensor& output, int width, int height, bool channels_last) {
  const std::vector<int64_t>& shape = output.shape;
  if (shape.size() < 2 || shape.size() > 4 || shape[0] != 1 || output.values.empty())
    return std::nullopt;
  const int64_t channels = shape.size() == 4 && !channels_last ? shape[1] : shape.back();
  if (channels < kMinChannels || channels > Backbone::kMaxChannels) return std::nullopt;
  Layout layout{.channels = static_cast<int>(channels)};
  if (std::ssize(output.values) == channels) return layout;
  if (shape.size() == 3) return OfTokens(shape[1], layout.channels, width, height);
  layout.kind = channels_last ? Kind::kChannelsLast : Kind::kChannelsFirst;
  layout.stride = static_cast<int>(std::max<int64_t>(1, width / shape[channels_last ? 2 : 3]));
  return layout;
}

bool Layout::IsFinite(float value) { return std::abs(value) < kMaxValue; }

StatusOr<FeatureMap> Layout::ToMap(Tensor output, int width, int height) const {
  FeatureMap map{1, 1, channels};
  if (kind == Kind::kTokens) {
    map.columns = width / stride;
    map.rows = height / stride;
  } else if (kind != Kind::kVector && output.shape.size() == 4) {
    const int first_axis = kind == Kind::kChannelsFirst ? 2 : 1;
    map.rows = static_cast<int>(std::min<int64_t>(height, output.shape[first_axis]));
    map.columns = static_cast<int>(std::min<int64_t>(width, output.shape[first_axis + 1]));
  }
  const size_t cells = static_cast<size_t>(map.columns) * map.rows;
  std::vector<float>& values = output.values;
  if (cells == 0 || values.size() != (cells + leading_tokens) * channels)
    return Error(Code::kInvalidArgument, "its output has an unexpected shape");
  std::ranges::replace_if(values, std::not_fn(IsFinite), 0.0F);

  if (leading_tokens > 0) map.class_token.assign(values.begin(), values.begin() + channels);
  values.erase(values.begin(), values.begin() + leading_tokens * channels);
  if (kind != Kind::kChannelsFirst) {
    map.cells = std::move(values);
    return map;
  }
  map.cells.resize(values.size());
  for (size_t cell = 0; cell < cells; ++cell) {
    for (int i = 0; i < channels; ++i) map.cells[cell * channels + i] = values[i * cells + cell];
  }
  return map;
}

Layout Layout::Read(ByteReader& reader) {
  const Layout read = {reader.Get<Kind>(), reader.Get<int32_t>(), reader.Get<int32_t>(),
                       reader.Get<int32_t>()};
  reader.Require(read.kind <= Kind::kVector && read.channels >= kMinChannels &&
                 read.channels <= Backbone::kMaxChannels && read.stride >= 1 &&
                 read.stride <= Preprocessing::kMaxSide && read.leading_tokens >= 0 &&
                 read.leading_tokens <= kMaxLeadingTokens);
  return read;
}

}  // namespace bocage::onnx
