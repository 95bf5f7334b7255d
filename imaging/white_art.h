// For this folder only.
#pragma once

#include "core/image/picture.h"

namespace bocage::imaging {

// Puts a picture on grey if its white backdrop hides it, as it does a white logo. Needs opacity.
void RevealWhiteArt(Picture& picture);

}  // namespace bocage::imaging
