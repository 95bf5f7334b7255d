// The second stage: a network that looks at a proposal and its context, names or rejects it, and
// corrects its box.
#pragma once

#include <span>
#include <vector>

#include "core/convnet/network.h"
#include "core/learners/rcnn/boxes.h"

namespace bocage::rcnn {

struct Verifier {
  static constexpr int kSide = 48;
  // Where its outputs are: the logit of objectness, a delta from the proposal, and classes' logits.
  static constexpr int kObjectness = 0;
  static constexpr int kDelta = 1;
  static constexpr int kClasses = 5;

  static convnet::Architecture Architecture(int class_count);

  // Maps its input's coordinates to the scene's.
  static Affine WindowOn(const Box& proposal);

  void Write(ByteWriter& writer) const { writer.Put(network); }
  static Verifier Read(ByteReader& reader, int class_count) {
    return {convnet::Network::Read(reader, Architecture(class_count))};
  }

  convnet::Network network;
};

std::vector<float> Softmax(std::span<const float> logits);

}  // namespace bocage::rcnn
