// The annotated scenes of a run's input.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/learning/dataset.h"
#include "store/image_store.h"
#include "store/run_store.h"

namespace bocage::engine {

// Collects scenes, so that neither ids nor the order of boxes matter to a model.
class SceneCollector {
 public:
  // Passes over an image that is not annotated. Images with equal pixels pool their boxes.
  void Take(std::string_view id, const store::ImageRecord& record);

  // Scenes with no box at all teach nothing by themselves.
  bool has_boxes() const { return has_boxes_; }

  void AddTo(store::RunInput& input) const;

 private:
  std::map<std::string, storage::v1::SceneExample> scenes_;  // By digest.
  bool has_boxes_ = false;
  bool has_colour_ = false;
};

// Sets the scenes and the object names of a data set that has its class names.
void SetScenes(const store::RunInput& input, Dataset& data);

}  // namespace bocage::engine
