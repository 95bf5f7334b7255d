// Pictures saved as other programs save them.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "imaging/decode.h"
#include "imaging/vips.h"
#include "tests/support/checks.h"

namespace bocage::test {

// Leaves out GIF if libvips cannot write it, as conda-forge's cannot.
inline std::vector<std::string> Savable(std::vector<std::string> suffixes) {
  imaging::StartVips();
  if (vips_type_find("VipsOperation", "gifsave_target") == 0)
    std::erase_if(suffixes, [](const std::string& suffix) { return suffix.starts_with(".gif"); });
  return suffixes;
}

// `suffix` may end in the saver's options, as in ".jpg[Q=95]".
inline std::string Save(const vips::VImage& image, const std::string& suffix) {
  imaging::EnableJpegXl();
  const vips::VTarget target = vips::VTarget::new_to_memory();
  image.write_to_target(suffix.c_str(), target);
  VipsBlob* blob = nullptr;
  g_object_get(target.get_target(), "blob", &blob, nullptr);
  std::string bytes(static_cast<const char*>(blob->area.data), blob->area.length);
  vips_area_unref(&blob->area);
  return bytes;
}

// Levels from 0 to 255 become `scale` times that, in 16 bits.
inline vips::VImage Deepened(const vips::VImage& image, double scale) {
  const auto kind = image.bands() < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
  return (image * scale)
      .cast(VIPS_FORMAT_USHORT)
      .copy(vips::VImage::option()->set("interpretation", kind));
}

// The palette is of greys, and 8 bits always have one. Compression 3 is of 5, 6 and 5 bits.
inline std::string Bmp(int width, int height, int bits, int compression, std::string_view rows,
                       bool palette = false) {
  const int colours = bits == 8 || palette ? 256 : 0;
  const int start = 54 + 4 * colours + (compression == 3 ? 12 : 0);
  const auto size = static_cast<int>(rows.size());
  ByteWriter file;
  file.Put(std::array{'B', 'M'});
  file.Put(std::array{start + size, 0, start, 40, width, height, 1 | bits << 16, compression, size,
                      0, 0, colours, 0});
  if (compression == 3) file.Put(std::array{0xf800, 0x07e0, 0x001f});
  for (int grey = 0; grey < colours; ++grey) file.Put(grey * 0x010101);
  return std::move(file).Take().append(rows);
}

inline std::string SaveBmp(const Picture& picture, bool top_down = false, bool palette = false) {
  const int channels = picture.channels;
  std::string rows;
  for (int y = 0; y < picture.height; ++y) {
    const uint8_t* row = picture.Row(top_down ? y : picture.height - 1 - y);
    for (int x = 0; x < picture.width; ++x) {
      for (int c = channels - 1; c >= 0; --c) rows += static_cast<char>(row[x * channels + c]);
    }
    rows.resize((rows.size() + 3) / 4 * 4);
  }
  return Bmp(picture.width, top_down ? -picture.height : picture.height, 8 * channels, 0, rows,
             palette);
}

inline std::string SaveRunLengthBmp(const Picture& grey) {
  std::string runs;
  for (int y = grey.height - 1; y >= 0; --y) {
    for (int x = 0; x < grey.width; ++x) runs += {1, static_cast<char>(grey.Row(y)[x])};
    runs += {0, y == 0 ? '\1' : '\0'};
  }
  return Bmp(grey.width, grey.height, 8, 1, runs);
}

// One strip after the directory, as cameras write it; libtiff puts the directory last.
inline std::string Tiff(const Picture& picture, const std::map<int, int>& other_tags = {}) {
  std::map<int, int> tags = other_tags;
  tags.insert({{256, picture.width},
               {257, picture.height},
               {258, 8},
               {262, picture.channels == 1 ? 1 : 2},
               {273, 0},
               {277, picture.channels},
               {279, static_cast<int>(picture.pixels.size())}});
  tags[273] = static_cast<int>(14 + 12 * tags.size());
  ByteWriter file;
  file.Put(std::array{0x2a4949, 8});
  file.Put(static_cast<uint16_t>(tags.size()));
  for (const auto& [tag, value] : tags) file.Put(std::array{tag | 4 << 16, 1, value});
  file.Put(0);
  return std::move(file).Take().append(picture.pixels.begin(), picture.pixels.end());
}

inline Picture Seen(std::string_view file) { return Ok(imaging::DecodeImage(file)).picture; }

// The mean difference of levels, or a large number if the shapes differ.
inline double Gap(const Picture& a, const Picture& b) {
  if (a.width != b.width || a.height != b.height || a.channels != b.channels) return 1000;
  double sum = 0;
  for (size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
  return sum / static_cast<double>(a.pixels.size());
}

}  // namespace bocage::test
