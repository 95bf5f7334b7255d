#include "core/detection/turn.h"

#include <cmath>
#include <numbers>

namespace bocage::detection {
namespace {

// From a table, so that quarter turns are exact.
float Cosine(int eighths) {
  constexpr float kRoot = std::numbers::sqrt2_v<float> / 2;
  constexpr std::array<float, kEighths> kCosines = {1, kRoot, 0, -kRoot, -1, -kRoot, 0, kRoot};
  return kCosines[(eighths % kEighths + kEighths) % kEighths];
}

float Sine(int eighths) { return Cosine(eighths - 2); }

// How far a rectangle reaches across, once turned.
float Span(int width, int height, int eighths) {
  return static_cast<float>(width) * std::abs(Cosine(eighths)) +
         static_cast<float>(height) * std::abs(Sine(eighths));
}

}  // namespace

Frame Turned(const Frame& frame, int eighths) {
  const float cos = Cosine(eighths);
  const float sin = Sine(eighths);
  const auto length = [](float a, float b) { return std::sqrt(a * a + b * b); };
  return {frame.x * cos - frame.y * sin, frame.x * sin + frame.y * cos,
          length(frame.width * cos, frame.height * sin),
          length(frame.width * sin, frame.height * cos)};
}

TurnedScene::TurnedScene(const Octaves& upright, int eighths)
    : upright_(upright),
      eighths_(eighths),
      width_(Span(upright.width(), upright.height(), eighths)),
      height_(Span(upright.height(), upright.width(), eighths)) {}

void TurnedScene::Draw(const anchored::Optics& optics, const Frame& window,
                       anchored::View& view) const {
  const Frame back = GuessBack(window);
  const double cos = Cosine(-eighths_);
  const double sin = Sine(-eighths_);
  upright_.Draw(optics,
                {window.width * cos, -window.height * sin, window.width * sin, window.height * cos,
                 back.x, back.y},
                view);
}

bool TurnedScene::ShowsCentreOf(const Frame& frame) const {
  if (eighths_ % 2 == 0) return true;
  const Frame back = GuessBack(frame);
  return back.x >= 0 && back.x <= static_cast<float>(upright_.width()) && back.y >= 0 &&
         back.y <= static_cast<float>(upright_.height());
}

Frame TurnedScene::TurnBack(const Frames& frames) const {
  // From this one of the two, only quarter turns are left.
  const int odd = eighths_ % 2;
  Frame frame = Turned(frames[odd], -eighths_ - odd);
  const Frame middle = Turned({width_ / 2, height_ / 2}, -eighths_);
  frame.x += static_cast<float>(upright_.width()) / 2 - middle.x;
  frame.y += static_cast<float>(upright_.height()) / 2 - middle.y;
  return frame;
}

}  // namespace bocage::detection
