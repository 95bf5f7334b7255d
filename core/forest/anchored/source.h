#pragma once

#include <cstdint>
#include <vector>

#include "core/base/picture.h"

namespace bocage::anchored {

// A colour, apart from its brightness.
struct Chroma {
  static constexpr int kCodes = 25;

  static Chroma Of(int red, int green, int blue);

  uint8_t code = kCodes - 1;  // One of 12 hues, pale or strong; the last code is grey.
  uint8_t redness = 128;      // Against green.
  uint8_t yellowness = 128;   // Against blue.
};

// A picture in the form from which views are drawn.
struct Source {
  // The most that a side may have before it is halved: views sample it without smoothing.
  static constexpr int kLongestSide = 300;
  static constexpr int kChromaSide = 64;

  Source() = default;
  explicit Source(const Picture& picture) { Assign(picture); }

  // Keeps its memory from one picture to the next.
  void Assign(const Picture& picture);

  // The picture at its full size, with a sample of colour for each square of `chroma_step` pixels.
  static Source Unshrunk(const Picture& picture, int chroma_step);

  int width = 0;
  int height = 0;
  std::vector<uint8_t> grey;  // With a spare row and four bytes after it, which gathers may read.
  int chroma_width = kChromaSide;
  int chroma_height = kChromaSide;
  std::vector<Chroma> chroma;  // Empty if the picture is grey.
};

}  // namespace bocage::anchored
