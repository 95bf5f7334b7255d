// A linear classifier of Fisher vectors. docs/methods/fisher-vectors.md tells how the parts fit.
#pragma once

#include <optional>
#include <vector>

#include "core/learners/fisher/encoder.h"
#include "core/learners/fisher/novelty.h"
#include "core/learners/fisher/weights.h"

namespace bocage::fisher {

struct Answer {
  std::vector<float> scores;  // Fitted to be 1 for the right class, and 0 for the others.
  std::optional<float> familiarity;
};

struct Classifier {
  Answer Classify(const Picture& picture) const;

  // For each cell of a square grid, how much more it adds to one class's score than to the average
  // class's.
  std::vector<float> Votes(const Picture& picture, int label, int grid_side) const;

  void Write(ByteWriter& writer) const { writer.Put(encoder, weights, novelty); }
  static Classifier Read(ByteReader& reader, int class_count) {
    return {Encoder::Read(reader), Weights::Read(reader, class_count),
            NoveltyDetector::Read(reader, class_count)};
  }

  Encoder encoder;
  Weights weights;
  NoveltyDetector novelty;
};

}  // namespace bocage::fisher
