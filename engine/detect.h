#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/collection.h"
#include "imaging/decode.h"

namespace bocage::engine {

struct DetectOptions {
  float min_confidence = 0.5F;
  // The longer side of the smallest object, in pixels; zero leaves it to the model and the scene.
  int min_size = 0;
  bool draw = false;
};

struct Scene {
  struct Object {
    std::string label;
    float confidence;
    imaging::Region box;
  };

  int width;  // Of the upright original.
  int height;
  std::vector<Object> objects;  // Likeliest first.
  std::string drawing;          // A JPEG.
};

// One model answers for all of the files, whatever is activated meanwhile.
StatusOr<Answers<Scene>> Detect(Collection& collection, std::span<const std::string_view> files,
                                const DetectOptions& options, const Cancelled& cancelled);

}  // namespace bocage::engine
