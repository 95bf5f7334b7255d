#pragma once

#include <vector>

#include "core/learners/detector/scene_synthesizer.h"
#include "core/learners/rcnn/augmentation.h"
#include "core/learning/task.h"

namespace bocage::rcnn {

// The fold of the scenes, cutouts and backgrounds that are held out.
inline constexpr int kHeldOutFold = 0;

// Colour is used only if negatives have it too; otherwise anything coloured would be an object.
inline bool UsesColour(const Dataset& data) {
  return data.summary.colour && data.summary.background_colour;
}

// A run's annotated scenes, and then synthetic ones of its cutouts and backgrounds. A worker's
// threads prepare them together.
class TrainingScenes {
 public:
  TrainingScenes(const Dataset& data, int synthetic_count);

  // Joins the preparation.
  Status Prepare(const TaskContext& task, const Dataset& data, int class_count);

  const std::vector<TrainingScene>& scenes() const { return scenes_; }
  // More synthetic scenes, at twice the size, which keeps the detail that a backbone can use.
  std::vector<TrainingScene> SynthesizeLarge(const Dataset& data, int class_count, int count) const;
  bool IsSegmented(int example) const { return cutouts_.objects[example].cutout.is_separated; }

 private:
  std::vector<TrainingScene> scenes_;
  detector::Cutouts cutouts_;
  SharedWork fetching_scenes_;
  SharedWork segmenting_;
  SharedWork fetching_backgrounds_;
  SharedWork synthesizing_;
};

}  // namespace bocage::rcnn
