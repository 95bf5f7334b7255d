#include "core/detection/octaves.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace bocage::detection {

Octaves::Octaves(const Picture& picture) {
  constexpr int kChromaStep = 4;
  constexpr int kSmallestSide = 48;
  sources_.push_back(anchored::Source::Unshrunk(picture, kChromaStep));
  Picture shrunk;
  Picture last;
  for (const Picture* larger = &picture; std::max(larger->width, larger->height) > kSmallestSide;
       larger = &last) {
    Shrink(*larger, true, true, shrunk);
    sources_.push_back(anchored::Source::Unshrunk(shrunk, kChromaStep / 2));
    std::swap(shrunk, last);
  }
}

const anchored::Source& Octaves::SourceFor(double step) const {
  // Bilinear samples that lie further apart than this would miss fine lines.
  constexpr double kLongestStep = 1.5;
  size_t octave = 0;
  for (; step > kLongestStep && octave + 1 < sources_.size(); step /= 2) ++octave;
  return sources_[octave];
}

void Octaves::Draw(const anchored::Optics& optics, const Affine& to_picture,
                   anchored::View& view) const {
  const auto& [a, b, c, d, x, y] = to_picture;
  const auto across = static_cast<double>(width());
  const auto down = static_cast<double>(height());
  view.Draw(optics, SourceFor(std::sqrt(std::abs(to_picture.determinant())) / optics.side),
            {a / across, b / across, c / down, d / down, x / across - 0.5, y / down - 0.5});
}

void Octaves::Warp(const Affine& to_picture, Picture& grey) const {
  const auto& [a, b, c, d, x, y] = to_picture;
  const anchored::Source& source = SourceFor(std::sqrt(std::abs(to_picture.determinant())));
  const double across = static_cast<double>(source.width) / width();
  const double down = static_cast<double>(source.height) / height();
  const auto fixed = [](double value) { return static_cast<int32_t>(value * 65536); };
  const anchored::Sampling sampling = {.x = fixed((x + (a + b) / 2) * across - 0.5),
                                       .y = fixed((y + (c + d) / 2) * down - 0.5),
                                       .x_across = fixed(a * across),
                                       .y_across = fixed(c * down),
                                       .x_down = fixed(b * across),
                                       .y_down = fixed(d * down)};
  constexpr int kStrip = anchored::Optics::kLargeSide;
  for (int left = 0; left < grey.width; left += kStrip) {
    anchored::Warp(source, sampling, {left, 0, std::min(left + kStrip, grey.width), grey.height},
                   grey);
  }
}

}  // namespace bocage::detection
