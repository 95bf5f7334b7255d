#pragma once

#include <array>
#include <string_view>

#include "core/image/picture.h"
#include "onnx/session.h"

namespace bocage::onnx {

// How pixels become a network's input.
struct Preprocessing {
  static constexpr int kMinSide = 16;
  static constexpr int kMaxSide = 1024;

  // Reads a preprocessor_config.json. Its crop gives only a size, as the whole picture is shown.
  static StatusOr<Preprocessing> Parse(std::string_view json);

  Tensor Apply(const Picture& picture) const;

  void Write(ByteWriter& writer) const;
  static Preprocessing Read(ByteReader& reader);

  int32_t width = 0;  // Zero if the file gives none.
  int32_t height = 0;
  std::array<float, 3> scales{};  // In the order of the input's channels.
  std::array<float, 3> offsets{};
  bool blue_first = false;
  bool channels_last = false;
};

}  // namespace bocage::onnx
