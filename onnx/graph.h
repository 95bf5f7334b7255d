// Reads an untrusted ONNX file, before the runtime does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace bocage::onnx {

struct GraphFacts {
  std::string input;
  bool channels_last = false;
  int width = 0;  // Zero if the graph leaves it open.
  int height = 0;
  std::vector<std::string> outputs;
  // A classifier's last map before it is averaged, if it has one that is no output.
  std::string inner_map;
};

// Fails with INVALID_ARGUMENT and the reason, unless the model is whole in itself, needs only the
// runtime's own operators, and takes one colour image.
StatusOr<GraphFacts> Vet(std::string_view model);

// Makes one of the graph's values an output too.
void AddOutput(const std::string& name, std::string& model);

}  // namespace bocage::onnx
