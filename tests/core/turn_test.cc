#include "core/detection/turn.h"

#include <cmath>

#include "core/detection/checker.h"
#include "tests/support/checks.h"

namespace bocage::test {
namespace {

using detection::Frame;
using detection::Frames;

// The frames of what is bright in a view of this window.
Frames FramesOfBright(const anchored::View& view, const Frame& window) {
  const auto place = [&](int pixel) {
    return (static_cast<float>(pixel) + 0.5F) / static_cast<float>(view.grey.width) - 0.5F;
  };
  Frames frames;
  for (int turn = 0; turn < 2; ++turn) {
    std::vector<float> xs;
    std::vector<float> ys;
    for (int i = 0; i < std::ssize(view.grey.pixels); ++i) {
      if (view.grey.pixels[i] < 128) continue;
      const Frame point = Turned(Frame{window.x + window.width * place(i % view.grey.width),
                                       window.y + window.height * place(i / view.grey.width)},
                                 turn);
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
    const auto [left, right] = std::ranges::minmax(xs);
    const auto [top, bottom] = std::ranges::minmax(ys);
    frames[turn] = Frame::Between(left, top, right, bottom);
  }
  return frames;
}

TEST(TurnedScene, WhatIsSeenAtAnyTurnComesBackToItsPlace) {
  Picture picture(160, 100);
  for (int y = 10; y < 35; ++y) std::fill_n(picture.Row(y) + 80, 70, 255);
  const detection::Octaves octaves(picture);
  for (int eighths = 0; eighths < detection::kEighths; ++eighths) {
    const detection::TurnedScene scene(octaves, eighths);
    const Frame all = Frame::Between(0, 0, scene.width(), scene.height());
    anchored::View view;
    scene.Draw({.side = anchored::Optics::kLargeSide}, all, view);
    const Frames seen = FramesOfBright(view, all);
    EXPECT_GT(Overlap(scene.TurnBack(seen), Frame::Between(80, 10, 150, 35)), 0.9) << eighths;
    EXPECT_TRUE(scene.ShowsCentreOf(seen[0]));
    EXPECT_EQ(scene.ShowsCentreOf({5, 5}), eighths % 2 == 0);
  }
}

TEST(Correction, LeadsToBothFramesOfARodThatLiesAslant) {
  const Frame rough = {105, 45, 90, 80};
  const Frames rod = {Frame{100, 50, 80, 80}, {Turned(Frame{100, 50}, 1).x, 106, 100, 14}};
  const Frames corrected = Corrected(rough, CorrectionFrom(rough, rod));
  EXPECT_GT(Overlap(corrected[0], rod[0]), 0.999);
  EXPECT_GT(Overlap(corrected[1], rod[1]), 0.999);
}

}  // namespace
}  // namespace bocage::test
