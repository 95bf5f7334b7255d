// Checks of a file's structure, made before libvips decodes it. For this folder only.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "imaging/bare.h"
#include "imaging/formats.h"

namespace bocage::imaging {

struct Preflight {
  // The same picture in a plainer form, if the decoder would misread the file or be slow on it.
  std::optional<std::string> rewritten;
  // Frames that the decoder does not count, as in an animated PNG or a motion photo.
  int frames = 1;
  // Whether it is a JPEG with no end marker, which may or may not have all its rows.
  bool lacks_end = false;
  int jpeg_quality = 0;
  // Whether it is a whole JPEG or PNG with no metadata that could turn it or change its colours.
  bool is_bare = false;
  // Set for a PNM file of one frame of bytes.
  std::optional<RawPixels> raw;
};

// Refuses the missing ends that decoders would fill with black or noise; they see the others.
StatusOr<Preflight> RunPreflight(std::string_view file, Format format);

Status UnreadableError(Format format);

// The quality at which libjpeg quantises luminance about as coarsely as a DQT segment does. It is
// absent if the segment has no table 0, which is that of luminance.
std::optional<int> QualityOfTables(std::string_view segment);

// Whether a JPEG's data reaches its last row, in every scan of a progressive one. Decodes it.
bool HasEveryRow(std::string_view jpeg);

}  // namespace bocage::imaging
