// The bridge to libvips, for the module of vips_module.h only.
#pragma once

// Or libvips defines macros such as Rect.
#define VIPS_DISABLE_COMPAT

#include <cstdint>
#include <vips/vips8>

#include "core/image/picture.h"

namespace bocage::imaging {

// Call before any use of libvips; later calls do nothing.
void StartVips();

// Adds JPEG XL to the started libvips.
void EnableJpegXl();

// Shares the picture's pixels.
vips::VImage AsVips(const Picture& picture);

// An image in memory, whose samples are yet to be written. Throws vips::VError.
vips::VImage NewImage(int width, int height, int bands, VipsBandFormat format);

// Computes an image on the calling thread, where libvips's sinks would start their own. Throws
// vips::VError.
void RenderTo(const vips::VImage& image, uint8_t* samples);

// The same, for an 8-bit image.
Picture Render(const vips::VImage& image);

}  // namespace bocage::imaging
