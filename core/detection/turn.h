// Trees learn objects nearly upright. To find one at any angle, the scene is turned instead.
#pragma once

#include <array>

#include "core/detection/frame.h"
#include "core/detection/octaves.h"

namespace bocage::detection {

// Turns are counted in eighths of a circle, clockwise as a picture is seen.
inline constexpr int kEighths = 8;

// An object's frame in a scene, and in that scene turned about its origin by an eighth. Between
// them, they give its frame at every turn.
using Frames = std::array<Frame, 2>;

// Turns a frame about the origin. For odd turns the size is a guess, which is right for an ellipse.
Frame Turned(const Frame& frame, int eighths);

// A scene after a turn, just large enough to hold all of it. It refers to `upright`.
class TurnedScene {
 public:
  explicit TurnedScene(const Octaves& upright, int eighths = 0);

  const Octaves& upright() const { return upright_; }
  float width() const { return width_; }
  float height() const { return height_; }

  // The picture's edges repeat.
  void Draw(const anchored::Optics& optics, const Frame& window, anchored::View& view) const;

  // False for the corners that an odd turn adds.
  bool ShowsCentreOf(const Frame& frame) const;

  // An object's frame in the upright scene, from its frames in this one.
  Frame TurnBack(const Frames& frames) const;

 private:
  // From one frame alone. The centre is right, and the size may not be.
  Frame GuessBack(const Frame& frame) const { return TurnBack({frame, Turned(frame, 1)}); }

  const Octaves& upright_;
  int eighths_;
  float width_;
  float height_;
};

}  // namespace bocage::detection
