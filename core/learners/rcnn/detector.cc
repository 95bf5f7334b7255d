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

Detector Detector::Read(ByteReader& reader, uint32_t version) {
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
  if (version >= 2) parts.rescorer = Rescorer::Read(reader, static_cast<int>(class_count));
  return Detector(std::move(parts));
}

void Detector::Write(ByteWriter& writer) const {
  writer.Put(static_cast<uint32_t>(parts_.labels.size()));
  for (const std::string& label : parts_.labels) writer.PutString(label);
  writer.Put(uint8_t{parts_.colour}, parts_.sizes, parts_.proposer, parts_.verifiers,
             parts_.calibration);
  if (parts_.rescorer) writer.Put(*parts_.rescorer);
}

StatusOr<std::vector<Detection>> Detector::Detect(const Picture& picture, SizeRange sizes,
                                                  const Backbone* network) const {
  if (IsBlank(picture)) return std::vector<Detection>();
  sizes.smallest = std::max(sizes.smallest, ObjectSizes::kMinPixels);
  const Planes planes = detector::PlanesOf(picture, parts_.colour);
  const int class_count = static_cast<int>(parts_.labels.size());
  const float area = static_cast<float>(picture.width) * static_cast<float>(picture.height);
  const auto calibrated = [&](Detection detection) {
    // A large scene offers more places for a small false positive than a synthetic one did.
    const float places = area / (detection.box.longer_side() * detection.box.longer_side());
    detection.confidence = parts_.calibration.Apply(
        detection.confidence,
        parts_.sizes.has_boxes() ? 1 : std::max(1.0F, places / kSyntheticPlaces));
    return detection;
  };
  const Effort effort = parts_.sizes.has_boxes() ? Effort::kUsual : Effort::kThorough;
  if (!parts_.rescorer) {
    std::vector<Detection> found =
        Search(parts_.proposer, parts_.verifiers, class_count, planes, sizes, effort);
    std::ranges::transform(found, found.begin(), calibrated);
    std::ranges::stable_sort(found, std::greater(), &Detection::confidence);
    return found;
  }
  const Rescorer& rescorer = *parts_.rescorer;
  const auto run = [&](const Box& box) { return rescorer.Run(*network, planes, box); };
  Status status;
  // Calibrating before suppression keeps a part of an object from suppressing the whole.
  const auto rescore = [&](const Detection& verified, const VerifyBox& verify) {
    const StatusOr<Detection> rescored = rescorer.Rescore(verified, planes, run, verify);
    status.Update(rescored.status());
    return calibrated(rescored.value_or(verified));
  };
  std::vector<Detection> found =
      Search(parts_.proposer, parts_.verifiers, class_count, planes, sizes, effort, rescore);
  RETURN_IF_ERROR(status);
  return found;
}

}  // namespace bocage::rcnn
