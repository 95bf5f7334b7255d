#pragma once

#include <cstdint>
#include <vector>

#include "core/base/picture.h"
#include "core/codes/code_tree.h"

namespace bocage {

// Applies code trees to a grey picture, whose edge pixels repeat beyond its border. Keeps its
// buffers from one picture to the next; use one for each thread.
class PixelCoder {
 public:
  // Returns a picture of codes, valid until the next call.
  const Picture& Apply(const CodeTree& tree, const Picture& grey);

 private:
  std::vector<uint8_t> padded_;
  Picture codes_;
};

}  // namespace bocage
