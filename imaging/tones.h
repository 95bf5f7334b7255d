// From the samples that a file holds to the tones that a viewer shows. For this folder only. All of
// it throws vips::VError.
#pragma once

#include "imaging/vips.h"

namespace bocage::imaging {

// Cameras put 10, 12 or 14 bits in a 16-bit file without saying so, which looks black. This tells
// from the header alone whether a file could be one of theirs.
bool MayHideItsDepth(const vips::VImage& image);

// The level that stands for white in such a file. Reads no more of the image than it must.
double FindWhite(const vips::VImage& image);

// Scales unsigned samples so that `white` becomes the highest level of their type.
vips::VImage Stretch(const vips::VImage& image, double white);

// A PNM file says which level is white, and libvips only passes that on.
vips::VImage FillStatedRange(const vips::VImage& image);

vips::VImage OnWhite(const vips::VImage& image);

// The last band, in eight bits.
vips::VImage OpacityOf(const vips::VImage& image);

// To grey or sRGB, of one band or three. Transparency must be gone.
vips::VImage ToEightBits(vips::VImage image);

}  // namespace bocage::imaging
