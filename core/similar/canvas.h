#pragma once

#include "core/base/picture.h"

namespace bocage::similar {

inline constexpr int kLongestCanvasSide = 384;

// Stretches a picture to 384x256, 256x384 or 320x320, whichever is nearest its shape. Textures are
// then measured against the frame, whatever size the file had, and every picture costs the same.
// `canvas` keeps its memory from one call to the next.
void ToCanvas(const Picture& picture, Picture& canvas);

}  // namespace bocage::similar
