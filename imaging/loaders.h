// Hands a file to the one decoder of its format, so that none for PDF, SVG or the like ever runs.
// For this folder only. All of it throws vips::VError for a damaged file.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "imaging/formats.h"
#include "imaging/heif.h"
#include "imaging/tiff.h"
#include "imaging/tones.h"
#include "imaging/vips.h"

namespace bocage::imaging {

// A file whose header has been read, and none of its pixels. It shares the file's bytes.
class Loader {
 public:
  // `strict` fails a JPEG on any of its decoder's warnings.
  Loader(std::string_view file, Format format, bool strict);

  // As stored, which may be on its side.
  Size size() const { return size_; }
  bool IsSideways() const;
  int orientation() const;  // As in EXIF.

  // An upper estimate of what decoding holds at once.
  int64_t HeldBytes() const;

  // How many frames or pages the decoder finds.
  int frames() const;

  // Whether Pixels, unshrunk and in eight bits, has all that the first frame holds.
  bool IsPlainEightBit() const;

  // The first frame, as ToFullRange gives it, to be read from top to bottom, once. It is smaller by
  // up to `max_shrink` where that is quicker to decode.
  vips::VImage Pixels(int max_shrink) const;

  // Whether a JPEG's last pixel is what its decoder paints when the data ends early.
  bool EndsInFiller() const;

 private:
  vips::VImage Reopen(int max_shrink) const;
  vips::VImage Open(vips::VOption* options) const;
  // A number of the header's, or zero.
  int Property(const char* name) const;
  int64_t DecoderBytes(int64_t pixels, int64_t pixel_bytes) const;

  std::string_view file_;
  Format format_;
  bool strict_;
  std::optional<Heif> heif_;
  std::optional<Tiff> tiff_;
  vips::VImage header_;  // Null for BMP.
  Size size_{};
};

}  // namespace bocage::imaging
