#include "onnx/preprocessing.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace bocage::onnx {
namespace {

using Json = nlohmann::json;

// A key may be absent or null.
template <typename T>
T Setting(const Json& config, const char* key, T otherwise) {
  const auto found = config.find(key);
  return found == config.end() || found->is_null() ? otherwise : found->get<T>();
}

std::array<float, 3> PerChannel(const Json& value) {
  if (!value.is_number()) return value.get<std::array<float, 3>>();
  return {value.get<float>(), value.get<float>(), value.get<float>()};
}

Preprocessing FromJson(const Json& config) {
  Preprocessing read{.blue_first = Setting(config, "do_flip_channel_order", false)};
  Json size = Setting(config, "size", Json(0));
  if (Setting(config, "do_center_crop", true)) size = Setting(config, "crop_size", size);
  const int side = size.is_number() ? size.get<int>() : size.value("shortest_edge", 0);
  read.width = Setting(size, "width", side);
  read.height = Setting(size, "height", side);

  const bool normalizes = Setting(config, "do_normalize", true);
  const auto means = PerChannel(normalizes ? Setting(config, "image_mean", Json(0)) : Json(0));
  const auto spreads = PerChannel(normalizes ? Setting(config, "image_std", Json(1)) : Json(1));
  const float factor =
      Setting(config, "do_rescale", true) ? Setting(config, "rescale_factor", 1 / 255.0F) : 1;
  // These two are of EfficientNet's processor.
  const float shift = Setting(config, "rescale_offset", false) ? 1 : 0;
  const bool divides_twice = Setting(config, "include_top", false);
  for (int i = 0; i < 3; ++i) {
    const float spread = divides_twice ? spreads[i] * spreads[i] : spreads[i];
    read.scales[i] = factor / spread;
    read.offsets[i] = -(means[i] + shift) / spread;
  }
  return read;
}

}  // namespace

StatusOr<Preprocessing> Preprocessing::Parse(std::string_view json) {
  constexpr size_t kMaxBytes = 20'000;
  const auto refuse = [](std::string_view cause) {
    return Error(Code::kInvalidArgument, "its preprocessor_config.json {:.200}", cause);
  };
  if (json.size() > kMaxBytes) return refuse(fmt::format("is past {} bytes", kMaxBytes));
  const Json config = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (!config.is_object()) return refuse("is not a JSON object");
  try {
    const Preprocessing read = FromJson(config);
    for (int i = 0; i < 3; ++i) {
      if (!std::isnormal(read.scales[i]) || !std::isfinite(read.offsets[i]))
        return refuse("has a zero in image_std or rescale_factor");
    }
    return read;
  } catch (const Json::exception& error) {
    return refuse(fmt::format("has a value of the wrong kind: {}", error.what()));
  }
}

Tensor Preprocessing::Apply(const Picture& picture) const {
  const size_t area = static_cast<size_t>(picture.width) * picture.height;
  Tensor tensor{{1, picture.height, picture.width}, std::vector<float>(3 * area)};
  tensor.shape.insert(channels_last ? tensor.shape.end() : tensor.shape.begin() + 1, 3);
  const size_t step = channels_last ? 3 : 1;
  for (int channel = 0; channel < 3; ++channel) {
    const int colour = blue_first ? 2 - channel : channel;
    const uint8_t* from = &picture.pixels[picture.channels == 3 ? colour : 0];
    float* to = &tensor.values[channels_last ? channel : channel * area];
    for (size_t i = 0; i < area; ++i) {
      to[i * step] =
          static_cast<float>(from[i * picture.channels]) * scales[channel] + offsets[channel];
    }
  }
  return tensor;
}

void Preprocessing::Write(ByteWriter& writer) const {
  writer.Put(width, height, uint8_t{blue_first}, uint8_t{channels_last});
  for (int i = 0; i < 3; ++i) writer.Put(scales[i], offsets[i]);
}

Preprocessing Preprocessing::Read(ByteReader& reader) {
  Preprocessing read{.width = reader.Get<int32_t>(),
                     .height = reader.Get<int32_t>(),
                     .blue_first = reader.Get<uint8_t>() != 0,
                     .channels_last = reader.Get<uint8_t>() != 0};
  for (const int side : {read.width, read.height})
    reader.Require(side >= kMinSide && side <= kMaxSide);
  for (int i = 0; i < 3; ++i) {
    read.scales[i] = reader.Get<float>();
    read.offsets[i] = reader.Get<float>();
  }
  return read;
}

}  // namespace bocage::onnx
