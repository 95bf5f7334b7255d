// The canvas at one size, and the questions that histograms ask of its pixels.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/base/picture.h"
#include "core/codes/edges.h"
#include "core/codes/padded_grey.h"
#include "core/similar/canvas.h"

namespace bocage::similar {

// A colour, or the difference of two.
struct Colour {
  Colour operator-(const Colour& other) const {
    return {red - other.red, green - other.green, blue - other.blue};
  }

  int Value() const { return std::max({red, green, blue}); }
  int Chroma() const { return Value() - std::min({red, green, blue}); }

  // One of 12, from red through yellow. It has no branch, as none could be predicted.
  int Hue() const {
    const int value = Value();
    const int chroma = std::max(Chroma(), 1);
    const std::array sixths{6 * chroma + green - blue, 2 * chroma + blue - red,
                            4 * chroma + red - green};
    const int strongest = static_cast<int>(value != red) << static_cast<int>(value != green);
    return (4 * sixths[strongest] + chroma) / (2 * chroma) % 12;
  }

  int red;
  int green;
  int blue;
};

struct Point {
  int x;
  int y;
};

// Keeps its memory from one picture to the next. A direction points to an edge's light side.
class Layer {
 public:
  void Draw(const Picture& picture) {
    ToCanvas(picture, picture_);
    Analyse();
  }

  void DrawHalfOf(const Layer& larger) {
    Shrink(larger.picture_, true, true, picture_);
    Analyse();
  }

  int width() const { return picture_.width; }
  int height() const { return picture_.height; }
  bool has_colour() const { return picture_.channels == 3; }
  const PaddedGrey& grey() const { return grey_; }

  // Of eight, from the top.
  int Strip(Point at) const { return at.y * 8 / height(); }

  int Tone(Point at) const { return grey_.Row(at.y)[at.x]; }
  int Direction(Point at) const { return directions_.Row(at.y)[at.x]; }
  int Strength(Point at) const { return strengths_.Row(at.y)[at.x]; }

  Colour ColourAt(Point at) const {
    const uint8_t* pixel = picture_.Row(at.y) + at.x * picture_.channels;
    const int next = picture_.channels / 3;
    return {pixel[0], pixel[next], pixel[2 * next]};
  }

  // The pixel about kReach away in a direction, or the nearest to it in the picture.
  template <int kReach>
  Point Towards(Point from, int direction) const {
    static constexpr auto kCosines = [] {
      std::array cosines{13, 12, 9, 5, 0, -5, -9, -12, -13, -12, -9, -5, 0, 5, 9, 12};
      for (int& cosine : cosines) cosine = (cosine * kReach + (cosine < 0 ? -6 : 6)) / 13;
      return cosines;
    }();
    const unsigned turn = direction;
    return {std::clamp(from.x + kCosines[turn % kEdgeDirections], 0, width() - 1),
            std::clamp(from.y + kCosines[(turn + 12) % kEdgeDirections], 0, height() - 1)};
  }

  // Visits one pixel in each square of side kSide. The visits are staggered, so that thin lines and
  // the blocks of a JPEG cannot fall between them.
  template <int kSide, typename Visit>
  void Sample(Visit visit) const {
    for (int row = 0; row < height() / kSide; ++row) {
      for (int column = 0; column < width() / kSide; ++column) {
        visit(Point{column * kSide + row % kSide, row * kSide + column % kSide});
      }
    }
  }

 private:
  void Analyse() {
    ToGrey(picture_, unpadded_grey_);
    grey_.Assign(unpadded_grey_);
    FindEdges(grey_, directions_, strengths_);
  }

  Picture picture_;
  Picture unpadded_grey_;
  PaddedGrey grey_;
  Picture directions_;
  Picture strengths_;
};

}  // namespace bocage::similar
