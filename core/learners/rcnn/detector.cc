#include "core/learners/rcnn/detector.h"

#include <algorithm>
#include <functional>

#include "core/learners/detector/settings.h"
#include "core/learners/rcnn/search.h"

namespace bocage::rcnn {
namespace {

// How many squares of an object's longer side fit in a synthetic scene, about.
constexpr float kSyntheticPlaces = 8;

}  // namespace

Detector Detector::Read(ByteReader& reader, int /*class_count*/) {
  Parts parts;
  const uint32_t class_count = reader.GetCount(sizeof(uint32_t));
  if (!reader.Require(class_count >= 1 && class_count <= detector::kMaxClasses))
    return Detector({});
  for (uint32_t i = 0; i < class_count; ++i) parts.labels.emplace_back(reader.GetString());
  parts.colour = reader.Get<uint8_t>() != 0;
  parts.sizes = ObjectSizes::Read(reader);
  parts.proposer = Proposer::Read(reader);
  parts.verifiers = reader.GetList<Verifier>(static_cast<int>(class_count));
  reader.Require(!parts.verifiers.empty());
  parts.calibration = Calibration::Read(reader);
  return Detector(std::move(parts));
}

void Detector::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint32_t>(parts_.labels.size()));
  for (const std::string& label : parts_.labels) writer.PutString(label);
  writer.Put(uint8_t{parts_.colour}, parts_.sizes, parts_.proposer, parts_.verifiers,
             parts_.calibration);
}

std::vector<Detection> Detector::Detect(const Picture& picture, SizeRange sizes) const {
  if (IsBlank(picture)) return {};
  sizes.smallest = std::max(sizes.smallest, ObjectSizes::kMinPixels);
  std::vector<Detection> found =
      Search(parts_.proposer, parts_.verifiers, static_cast<int>(parts_.labels.size()),
             detector::PlanesOf(picture, parts_.colour), sizes);
  const float area = static_cast<float>(picture.width) * static_cast<float>(picture.height);
  for (Detection& detection : found) {
    // A large scene offers more places for a small false positive than a synthetic one did.
    const float places = area / (detection.box.longer_side() * detection.box.longer_side());
    detection.confidence = parts_.calibration.Apply(
        detection.confidence,
        parts_.sizes.has_boxes() ? 1 : std::max(1.0F, places / kSyntheticPlaces));
  }
  std::ranges::stable_sort(found, std::greater(), &Detection::confidence);
  return found;
}

}  // namespace bocage::rcnn
