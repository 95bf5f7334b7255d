#include "core/learners/rcnn/object_sizes.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace bocage::rcnn {
namespace {

// Time goes with the inverse square of the smallest size, so a stray tiny box must not set it.
SizeRange RangeOf(std::vector<float> sizes) {
  if (sizes.empty()) return {};
  std::ranges::sort(sizes);
  return {0.95F * sizes[sizes.size() / 100], 1.1F * sizes.back()};
}

}  // namespace

ObjectSizes ObjectSizes::Of(const Dataset& data) {
  std::vector<float> pixels;
  std::vector<float> shares;
  for (const SceneExample& scene : data.scenes) {
    for (const SceneExample::Object& object : scene.objects) {
      if (object.is_crowd) continue;
      pixels.push_back(SizeOf(object.box));
      shares.push_back(pixels.back() / static_cast<float>(std::max(scene.width, scene.height)));
    }
  }
  return {RangeOf(std::move(pixels)), RangeOf(std::move(shares)), !data.examples.empty()};
}

SizeRange ObjectSizes::In(int longer_side) const {
  const auto side = static_cast<float>(longer_side);
  SizeRange range = {side, 0};
  if (has_boxes()) {
    range = {std::min(pixels.smallest, shares.smallest * side),
             std::max(pixels.largest, shares.largest * side)};
  }
  if (has_cutouts) {
    // About 64 pixels long, or a 32nd of a large scene.
    range = {std::min({range.smallest, side / 3, std::max(48.0F, side / 40)}), side};
  }
  range.smallest = std::max(range.smallest, kMinPixels);
  range.largest = std::max(range.largest, range.smallest);
  return range;
}

void ObjectSizes::Write(ByteWriter& writer) const {
  writer.Put(pixels.smallest, pixels.largest, shares.smallest, shares.largest,
             uint8_t{has_cutouts});
}

ObjectSizes ObjectSizes::Read(ByteReader& reader) {
  ObjectSizes sizes;
  for (SizeRange* range : {&sizes.pixels, &sizes.shares}) {
    *range = {reader.Get<float>(), reader.Get<float>()};
    reader.Require(range->smallest >= 0 && range->smallest <= range->largest &&
                   range->largest < 1e7);
  }
  sizes.has_cutouts = reader.Get<uint8_t>() != 0;
  return sizes;
}

}  // namespace bocage::rcnn
