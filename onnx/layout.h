#pragma once

#include <optional>

#include "core/backbone/backbone.h"
#include "onnx/session.h"

namespace bocage::onnx {

// How a network's output holds a map. The richest is first.
struct Layout {
  enum class Kind : uint8_t { kChannelsFirst, kChannelsLast, kTokens, kVector };

  // From the output for a picture of this size. Nothing if it holds no features.
  static std::optional<Layout> Of(const Tensor& output, int width, int height, bool channels_last);

  // Also false of a value so large that a sum of such might not be finite.
  static bool IsFinite(float value);

  // Fails unless the output is laid out so. Values that are not finite become zero, so that one odd
  // picture does not hold up the rest.
  StatusOr<FeatureMap> ToMap(Tensor output, int width, int height) const;

  void Write(ByteWriter& writer) const { writer.Put(kind, channels, stride, leading_tokens); }
  static Layout Read(ByteReader& reader);

  Kind kind = Kind::kVector;
  int32_t channels = 0;
  int32_t stride = 1;          // A cell's side, in pixels.
  int32_t leading_tokens = 0;  // The class token and any registers, which come before the cells.
};

}  // namespace bocage::onnx
