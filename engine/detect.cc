#include "engine/detect.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/reason.h"
#include "core/learners/detector/detector.h"
#include "core/learners/detector/settings.h"
#include "core/learners/rcnn/detector.h"
#include "imaging/draw.h"
#include "imaging/encode.h"

namespace bocage::engine {
namespace {

using detector::kSmallestObject;

// This bounds the time that a scene takes, however many pixels it has.
constexpr int kMaxObjectsAcross = 32;

// In the pixels of an original that has this longer side.
int SmallestToFind(int longer_side, const DetectOptions& options) {
  const int usual = std::max(kSmallestObject, longer_side / kMaxObjectsAcross);
  if (options.min_size > 0) return std::max(options.min_size, usual / 2);
  // In a tiny image, that would leave nothing to find.
  return std::clamp(longer_side / 2, usual / 2, usual);
}

imaging::Region InOriginal(const Box& box, const imaging::DecodedImage& image) {
  const auto scaled = [](float place, int to, int from) {
    return static_cast<int>(std::lround(double{place} * to / from));
  };
  const int x = std::min(image.width - 1, scaled(box.left(), image.width, image.picture.width));
  const int y = std::min(image.height - 1, scaled(box.top(), image.height, image.picture.height));
  return {x, y, std::max(1, scaled(box.right(), image.width, image.picture.width) - x),
          std::max(1, scaled(box.bottom(), image.height, image.picture.height) - y)};
}

struct Searched {
  imaging::DecodedImage image;
  std::vector<detector::Detection> found;
};

// A drawing needs some detail even if the objects are large.
constexpr int kMinDecodedSide = 1024;

int LongerSide(const imaging::DecodedImage& image) { return std::max(image.width, image.height); }

// The picture's size over the original's.
float ShrinkOf(const imaging::DecodedImage& image) {
  return static_cast<float>(std::max(image.picture.width, image.picture.height)) /
         static_cast<float>(LongerSide(image));
}

StatusOr<Searched> SearchScene(std::string_view file, const detector::Detector& detector,
                               const DetectOptions& options) {
  const auto side_for = [&](int64_t longer_side) {
    const int smallest = SmallestToFind(static_cast<int>(longer_side), options);
    return static_cast<int>(std::clamp<int64_t>(longer_side * kSmallestObject / smallest,
                                                kMinDecodedSide,
                                                int64_t{kSmallestObject} * kMaxObjectsAcross));
  };
  ASSIGN_OR_RETURN(imaging::DecodedImage image, imaging::DecodeScene(file, side_for));
  auto found = detector.Detect(image.picture, ShrinkOf(image) * static_cast<float>(SmallestToFind(
                                                                    LongerSide(image), options)));
  return Searched{std::move(image), std::move(found)};
}

StatusOr<Searched> SearchScene(std::string_view file, const rcnn::Detector& detector,
                               const Backbone* network, const DetectOptions& options) {
  const auto sizes_in = [&](int longer_side) {
    rcnn::SizeRange sizes = detector.sizes().In(longer_side);
    // The option is of the longer side, and a size is the mean of both.
    if (options.min_size > 0) sizes.smallest = 0.8F * static_cast<float>(options.min_size);
    return sizes;
  };
  const auto side_for = [&](int longer_side) {
    // This bounds the memory that a scene takes.
    constexpr float kMaxDecodedSide = 6144;
    const float wanted =
        static_cast<float>(longer_side) * rcnn::Verifier::kSide / sizes_in(longer_side).smallest;
    return static_cast<int>(std::clamp<float>(wanted, kMinDecodedSide, kMaxDecodedSide));
  };
  ASSIGN_OR_RETURN(imaging::DecodedImage image, imaging::DecodeScene(file, side_for));
  ASSIGN_OR_RETURN(
      auto found,
      detector.Detect(image.picture, sizes_in(LongerSide(image)) * ShrinkOf(image), network));
  return Searched{std::move(image), std::move(found)};
}

StatusOr<Scene> DetectIn(std::string_view file, const NamedModel& named,
                         const DetectOptions& options) {
  const Model& model = named.model;
  const auto* networks = model.Find<rcnn::Detector>();
  const std::vector<std::string>& labels = networks == nullptr ? model.labels : networks->labels();
  ASSIGN_OR_RETURN(Searched searched,
                   networks == nullptr
                       ? SearchScene(file, *model.Find<detector::Detector>(), options)
                       : SearchScene(file, *networks, named.backbone.get(), options));
  auto& [image, found] = searched;
  std::erase_if(found, [&](const detector::Detection& each) {
    return each.confidence < options.min_confidence;
  });

  Scene scene{image.width, image.height};
  for (const auto& [label, confidence, box] : found) {
    scene.objects.push_back({labels[label], confidence, InOriginal(box, image)});
  }
  if (options.draw)
    scene.drawing = imaging::EncodeDrawing(imaging::DrawObjects(image.picture, found, labels));
  return scene;
}

}  // namespace

StatusOr<Answers<Scene>> Detect(Collection& collection, std::span<const std::string_view> files,
                                const DetectOptions& options, const Cancelled& cancelled) {
  ASSIGN_OR_RETURN(const auto active, collection.models().Active(cancelled));
  if (active->model.Find<ObjectDetector>() == nullptr) {
    return Error(reason::kNoDetector,
                 "the model was trained without boxes or backgrounds, so it cannot detect");
  }
  Answers<Scene> answers{active->name, std::vector<StatusOr<Scene>>(files.size())};
  RETURN_IF_ERROR(collection.ForEach(
      files.size(), [&](int i) { answers.items[i] = DetectIn(files[i], *active, options); },
      cancelled));
  return answers;
}

}  // namespace bocage::engine
