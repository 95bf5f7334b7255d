#include "tests/support/copies.h"

#include <array>

#include "tests/support/pictures.h"

namespace bocage::test {

Picture DetailedScene(uint64_t seed, int width, int height, int channels) {
  Random random = Seeded(seed);
  Picture scene = Blobs(width, height, channels, random);
  for (int box = 0; box < width * height / 128; ++box) {
    const int side = random.Between(3, 14);
    const int left = random.Below(width - side);
    const int top = random.Below(height - side);
    for (int c = 0; c < channels; ++c) {
      const int tone = random.Below(256);
      for (int i = 0; i < side * side; ++i)
        scene.Row(top + i / side)[(left + i % side) * channels + c] = tone;
    }
  }
  return scene;
}

void PaintView(const Picture& source, const Homography& map, Picture& canvas) {
  constexpr int kSamples = 3;
  const int channels = canvas.channels;
  for (int y = 0; y < canvas.height; ++y) {
    for (int x = 0; x < canvas.width; ++x) {
      uint8_t* pixel = canvas.Row(y) + ptrdiff_t{x} * channels;
      std::array<int, 3> sums{};
      for (int i = 0; i < kSamples * kSamples; ++i) {
        const int row = i / kSamples;
        const Position p =
            map(Position(x, y) + Position(i % kSamples + 0.5, row + 0.5) / double{kSamples});
        const bool is_inside =
            p.real() >= 0 && p.real() < source.width && p.imag() >= 0 && p.imag() < source.height;
        const uint8_t* seen = is_inside ? source.Row(static_cast<int>(p.imag())) +
                                              static_cast<ptrdiff_t>(p.real()) * channels
                                        : pixel;
        for (int c = 0; c < channels; ++c) sums[c] += seen[c];
      }
      for (int c = 0; c < channels; ++c) pixel[c] = (sums[c] + 4) / (kSamples * kSamples);
    }
  }
}

Picture ViewOf(const Picture& source, const Homography& map, int width, int height) {
  Picture view(width, height, source.channels);
  PaintView(source, map, view);
  return view;
}

void IndexedPictures::Put(Row row, const Picture& picture) {
  const keypoints::Keypoints points = keypoints::Keypoints::Of(picture);
  index.Put(row, points);
  features[row] = Encode(points);
  pictures[row] = picture;
}

StatusOr<std::vector<VerifiedMatch>> IndexedPictures::Find(const IndexQuery& query) {
  ASSIGN_OR_RETURN(const Candidates candidates, index.Find(query));
  const auto fetch = [&](Row row) {
    ++fetches;
    return pictures.at(row);
  };
  return candidates.rerank({[&](Row row) { return features.at(row); }, fetch});
}

}  // namespace bocage::test
