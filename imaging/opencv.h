// The bridge to OpenCV, for this folder only.
#pragma once

#include <opencv2/core.hpp>

#include "core/base/picture.h"

namespace bocage::imaging {

// Shares the picture's pixels.
inline cv::Mat AsMat(const Picture& picture) {
  // We spread whole images over threads.
  [[maybe_unused]] static const bool kSerial = (cv::setNumThreads(0), true);
  return {picture.height, picture.width, CV_8UC(picture.channels),
          const_cast<uint8_t*>(picture.pixels.data())};
}

}  // namespace bocage::imaging
