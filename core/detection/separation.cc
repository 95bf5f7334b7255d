#include "core/detection/separation.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "core/detection/backdrop.h"

namespace bocage::detection {
namespace {

constexpr uint8_t kOn = 255;

// The pixels that `seeds` reach through side neighbours that `joins`. Each is set in `taken`, and
// none that was set before is passed.
template <typename Joins>
std::vector<int> Flood(std::span<const int> seeds, Joins joins, Picture& taken) {
  std::vector<int> reached;
  const auto visit = [&](int pixel) {
    if (taken.pixels[pixel] != 0 || !joins(pixel)) return;
    taken.pixels[pixel] = kOn;
    reached.push_back(pixel);
  };
  for (const int seed : seeds) visit(seed);
  for (size_t next = 0; next < reached.size();) {
    const int pixel = reached[next++];
    if (pixel % taken.width > 0) visit(pixel - 1);
    if (pixel % taken.width < taken.width - 1) visit(pixel + 1);
    if (pixel >= taken.width) visit(pixel - taken.width);
    if (pixel + taken.width < std::ssize(taken.pixels)) visit(pixel + taken.width);
  }
  return reached;
}

// The connected patches of the pixels that `joins`, largest first.
template <typename Joins>
std::vector<std::vector<int>> Patches(int width, int height, Joins joins) {
  Picture taken(width, height);
  std::vector<std::vector<int>> patches;
  for (int pixel = 0; pixel < width * height; ++pixel) {
    if (taken.pixels[pixel] == 0 && joins(pixel))
      patches.push_back(Flood({&pixel, 1}, joins, taken));
  }
  std::ranges::stable_sort(patches, std::greater(), &std::vector<int>::size);
  return patches;
}

std::optional<Silhouette> ByTransparency(const Picture& picture) {
  // Rounded corners may be the object's or the photo's, so they separate nothing.
  constexpr int kLeastClearShare = 20;
  const auto clear = std::ranges::count_if(picture.opacity, [](int level) { return level < 128; });
  if (clear * kLeastClearShare < picture.width * picture.height ||
      clear == std::ssize(picture.opacity)) {
    return std::nullopt;
  }
  return Silhouette{OpacityOf(picture), OpacityOf(picture)};
}

std::optional<Silhouette> ByBackdrop(const Picture& picture) {
  // In parts of the picture, of the largest piece, and of the largest piece again.
  constexpr size_t kSmallestObject = 400;
  constexpr size_t kSmallestPiece = 10;
  constexpr size_t kSmallestHole = 100;

  const std::optional<std::vector<Look>> found = CompareWithBackdrop(picture);
  if (!found) return std::nullopt;
  const std::vector<Look>& looks = *found;
  Picture outside(picture.width, picture.height);
  const std::vector<int> bare =
      Flood(BorderOf(picture), [&](int pixel) { return looks[pixel] == Look::kBackdrop; }, outside);
  Picture with_shadows(picture.width, picture.height);
  Flood(bare, [&](int pixel) { return looks[pixel] != Look::kOther; }, with_shadows);

  const auto pieces = Patches(picture.width, picture.height,
                              [&](int pixel) { return with_shadows.pixels[pixel] == 0; });
  if (pieces.empty() || pieces[0].size() * kSmallestObject < looks.size()) return std::nullopt;
  Silhouette silhouette{.solid = Picture(picture.width, picture.height)};
  for (const std::vector<int>& piece : pieces) {
    if (piece.size() * kSmallestPiece < pieces[0].size()) break;
    for (const int pixel : piece) silhouette.solid.pixels[pixel] = kOn;
  }
  silhouette.pierced = silhouette.solid;
  const auto is_enclosed = [&](int pixel) {
    return silhouette.solid.pixels[pixel] != 0 && looks[pixel] == Look::kBackdrop;
  };
  for (const std::vector<int>& hole : Patches(picture.width, picture.height, is_enclosed)) {
    if (hole.size() * kSmallestHole < pieces[0].size()) break;
    for (const int pixel : hole) silhouette.pierced.pixels[pixel] = 0;
  }
  return silhouette;
}

}  // namespace

std::optional<Silhouette> Separate(const Picture& picture) {
  return picture.opacity.empty() ? ByBackdrop(picture) : ByTransparency(picture);
}

}  // namespace bocage::detection
