// The first stage: a fully convolutional network, run on each level of a pyramid. As in Zhou, Wang
// and Krähenbühl's "Objects as Points", it marks the centres of objects and gives their boxes.
#pragma once

#include <vector>

#include "core/convnet/network.h"
#include "core/learners/rcnn/boxes.h"
#include "core/learners/rcnn/patch.h"

namespace bocage::rcnn {

struct Proposer {
  // The sizes that a level is for, in its own pixels.
  static constexpr SizeRange kLevelSizes = {16, 25.6F};
  static constexpr int kStride = 4;

  static const convnet::Architecture& Architecture();

  // A cell's outputs are the logit of objectness, and then a delta from this box.
  static Box AnchorAt(int column, int row);
  static float Objectness(const float* outputs);

  // Boxes within the scene, by falling objectness, which is their confidence. A dense pyramid has a
  // further level between each two.
  std::vector<Detection> Propose(const Planes& scene, const SizeRange& sizes,
                                 bool is_dense = false) const;

  void Write(ByteWriter& writer) const { writer.Put(network); }
  static Proposer Read(ByteReader& reader) {
    return {convnet::Network::Read(reader, Architecture())};
  }

  convnet::Network network{Architecture()};
};

}  // namespace bocage::rcnn
