// From the samples that a file holds to the tones that are seen; docs/input.md has the rules. For
// this folder only. All of it throws vips::VError.
#pragma once

#include <optional>

#include "imaging/vips.h"

namespace bocage::imaging {

// What a file says of its samples, beyond their type.
struct SampleMeaning {
  std::optional<double> white;
  std::optional<double> no_data;
};

// Whether ToFullRange must see all of the samples before it maps one, and so holds them.
bool NeedsStatistics(const vips::VImage& header);

// To unsigned samples of 8 or 16 bits, whose highest level is white. Alpha stays, as the last band.
vips::VImage ToFullRange(vips::VImage image, const SampleMeaning& meaning);

// These three take an image of that kind.
vips::VImage OnWhite(const vips::VImage& image);

// The last band, in eight bits.
vips::VImage OpacityOf(const vips::VImage& image);

// To grey or sRGB, of one band or three. Transparency must be gone.
vips::VImage ToEightBits(const vips::VImage& image);

}  // namespace bocage::imaging
