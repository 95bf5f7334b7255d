// The bridge to libvips, for this folder only.
#pragma once

#include <memory>
#include <vips/vips8>

#include "core/base/picture.h"

namespace bocage::imaging {

// Call before any use of libvips; later calls do nothing.
void StartVips();

// Shares the picture's pixels.
vips::VImage AsVips(const Picture& picture);

// Computes parts of an image on the calling thread, where libvips's sinks would start their own.
using Window = std::unique_ptr<VipsRegion, void (*)(gpointer)>;

// Computes an 8-bit image on the calling thread. Throws vips::VError.
Picture Render(const vips::VImage& image);

}  // namespace bocage::imaging
