#pragma once

#include "core/learners/rcnn/boxes.h"
#include "core/learning/dataset.h"

namespace bocage::rcnn {

// The sizes of the objects that a detector was shown, which are those that it looks for.
struct ObjectSizes {
  // The pyramid's first level enlarges such objects twice, and no smaller ones are looked for.
  static constexpr float kMinPixels = 8;

  static ObjectSizes Of(const Dataset& data);

  // In the pixels of an original with this longer side. It may show more at the training scenes'
  // resolution, or as much at another resolution, so the range covers both.
  SizeRange In(int longer_side) const;

  void Write(ByteWriter& writer) const;
  static ObjectSizes Read(ByteReader& reader);

  bool has_boxes() const { return pixels.largest > 0; }

  SizeRange pixels;
  SizeRange shares;          // Of a scene's longer side.
  bool has_cutouts = false;  // Those may appear at any size.
};

}  // namespace bocage::rcnn
