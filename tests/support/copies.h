// Edited pictures, and an index that finds them.
#pragma once

#include <map>
#include <vector>

#include "core/features/keypoints/index.h"

namespace bocage::test {

// Small boxes of many tones all over, so that every part has detail.
Picture DetailedScene(uint64_t seed, int width = 240, int height = 160, int channels = 1);

// Paints on `canvas` what `map` takes its pixels to in `source`, which has as many channels.
void PaintView(const Picture& source, const Homography& map, Picture& canvas);

// The same on black.
Picture ViewOf(const Picture& source, const Homography& map, int width, int height);

struct IndexedPictures {
  void Put(Row row, const Picture& picture);
  // Both steps of a search.
  StatusOr<std::vector<VerifiedMatch>> Find(const IndexQuery& query);

  keypoints::Index index;
  std::map<Row, std::string> features;
  std::map<Row, StatusOr<Picture>> pictures;
  int fetches = 0;  // Of pictures.
};

}  // namespace bocage::test
