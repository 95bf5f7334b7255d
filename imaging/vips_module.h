// All that needs libvips is in a module, which is loaded on first use: libvips brings a hundred
// libraries, and loading them takes longer than most commands do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "core/image/picture.h"
#include "imaging/formats.h"

namespace bocage::imaging {

// The whole factor by which a cheap filter may shrink, leaving the last step to a good one.
inline int RoughShrink(int width, int height, int wanted_side) {
  return std::max(1, std::max(width, height) / (wanted_side * 3 / 2));
}

// A file whose header has been read, and none of its pixels. It shares the file's bytes. Make and
// use one only within VipsModule::Try.
class Loader {
 public:
  virtual ~Loader() = default;

  // As stored, which may be on its side.
  virtual Size size() const = 0;
  virtual bool IsSideways() const = 0;
  virtual int orientation() const = 0;  // As in EXIF.

  // An upper estimate of what decoding holds at once.
  virtual int64_t HeldBytes() const = 0;

  // How many frames or pages the decoder finds.
  virtual int frames() const = 0;

  // Whether Read, if it need not shrink, gives all that the first frame holds.
  virtual bool IsPlainEightBit() const = 0;

  // The first frame, upright, with a longer side under three times `side`, and with opacity if the
  // file has an alpha band. Call it once.
  virtual Picture Read(int side) const = 0;

  // Whether a JPEG's last pixel is what its decoder paints when the data ends early.
  virtual bool EndsInFiller() const = 0;
};

struct VipsModule {
  // Runs `decode`, and returns false if a Loader in it met a damaged file.
  bool (*Try)(const std::function<void()>& decode);

  // `strict` fails a JPEG on any of its decoder's warnings.
  std::unique_ptr<Loader> (*Open)(std::string_view file, Format format, bool strict);

  std::string (*EncodePng)(const Picture& picture);

  // Sets UTF-8 text on one line in the system's fonts, `size` pixels to the em: 255 on the ink and
  // 0 off it, cropped to the ink. The text must have some.
  Picture (*RenderText)(const std::string& text, int size);
};

// Ends the process if the module cannot be loaded, as the loader would for any other library. A
// server calls this as it starts, before an upgrade can replace the file.
const VipsModule& LoadVipsModule();

// The module's entry point.
extern "C" [[gnu::visibility("default")]] const VipsModule* StartVipsModule();

}  // namespace bocage::imaging
