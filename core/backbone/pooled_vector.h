#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/backbone/backbone.h"

namespace bocage {

// The direction of a vector, in a byte for each value.
struct PooledVector {
  static PooledVector Of(std::span<const float> vector) {
    float largest = 1e-20F;
    for (const float value : vector) largest = std::max(largest, std::abs(value));
    PooledVector pooled{std::vector<int8_t>(vector.size())};
    std::ranges::transform(vector, pooled.values.begin(), [largest](float value) {
      return static_cast<int8_t>(std::lround(127 * value / largest));
    });
    return pooled;
  }

  void Write(ByteWriter& writer) const { writer.Put(values); }
  static PooledVector Read(ByteReader& reader) {
    PooledVector read{reader.GetVector<int8_t>()};
    reader.Require(!read.values.empty() && read.values.size() <= Backbone::kMaxVectorSize);
    return read;
  }

  std::vector<int8_t> values;
};

}  // namespace bocage
