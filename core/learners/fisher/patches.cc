#include "core/learners/fisher/patches.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/portable_math.h"

#define HWY_TARGET_INCLUDE "core/learners/fisher/patches.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::fisher)
constexpr int kOrientations = 8;
constexpr int kMaxSide = kLevelSides[0] / 2;

// Where a place in a patch of standard orientation lies in the picture. Both are from the middle.
constexpr std::pair<int, int> Orient(int orientation, int x, int y) {
  if ((orientation & 4) != 0) std::swap(x, y);
  return {(orientation & 1) != 0 ? -x : x, (orientation & 2) != 0 ? -y : y};
}

// For each orientation, the bytes of a cell in their new order.
using Shuffles = std::array<std::array<uint8_t, sizeof(Cell)>, kOrientations>;

constexpr Shuffles ShufflesOf(CellKind kind) {
  // The direction or the pixel that each channel is about, if any.
  using Places = std::array<std::pair<int, int>, kCellChannels>;
  constexpr std::array<Places, kCellKinds> kPlaces = {
      Places{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}},
      Places{{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}}, Places{}};
  const Places& places = kPlaces[kind];
  Shuffles shuffles{};
  for (int orientation = 0; orientation < kOrientations; ++orientation) {
    for (int byte = 0; byte < int{sizeof(Cell)}; ++byte) {
      const auto [x, y] = places[byte / 2];
      const auto from = std::ranges::find(places, Orient(orientation, x, y)) - places.begin();
      shuffles[orientation][byte] = x == 0 && y == 0 ? byte : 2 * from + byte % 2;
    }
  }
  return shuffles;
}

void GatherPatchesKernel(std::span<const Patch> patches, const Family& family, int16_t* values) {
  static constexpr std::array kShuffles = {ShufflesOf(kEdgeCells), ShufflesOf(kPixelCells),
                                           ShufflesOf(kColourCells)};
  const int window = family.window;
  const int spacing = family.spacing;
  const Shuffles& shuffles = kShuffles[family.kind];
  auto* out = reinterpret_cast<uint8_t*>(values);
  for (const Patch& patch : patches) {
    // Without branches, as orientations are random.
    const int flip_x = patch.orientation & 1;
    const int flip_y = patch.orientation >> 1 & 1;
    const int down = spacing * patch.row_length;
    const int step_x = (1 - 2 * flip_x) * spacing;
    const int step_y = (1 - 2 * flip_y) * down;
    const int along = step_x + (patch.orientation >> 2) * (step_y - step_x);
    const int between = step_x + step_y - along;
    const Cell* corner = patch.first + (window - 1) * (flip_x * spacing + flip_y * down);
    const uint8_t* shuffle = shuffles[patch.orientation].data();
#if HWY_TARGET != HWY_SCALAR
    const hn::Full128<uint8_t> d;
    const auto order = hn::LoadU(d, shuffle);
#endif
    for (int v = 0; v < window; ++v) {
      for (int u = 0; u < window; ++u, out += sizeof(Cell)) {
        const auto* cell = reinterpret_cast<const uint8_t*>(corner + (v * between + u * along));
#if HWY_TARGET == HWY_SCALAR
        for (size_t i = 0; i < sizeof(Cell); ++i) out[i] = cell[shuffle[i]];
#else
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, cell), order), d, out);
#endif
      }
    }
  }
}

HWY_INLINE void Add(const Gradient& more, Gradient& sum) {
  sum = {sum.x + more.x, sum.y + more.y, sum.length + more.length, sum.unused + more.unused};
}

// The gain and the weight of a patch whose cells have this mean length of gradient.
HWY_INLINE std::pair<float, float> Contrast(CellKind kind, float length) {
  if (kind == kColourCells) return {1, 1};
  const float gain = kind == kEdgeCells ? 1 / std::sqrt(length + 3.75F) : 1 / (length + 12);
  return {gain, length / (length + (kind == kEdgeCells ? 15.0F : 12.0F))};
}

void FindPatchesKernel(const Level& level, const Family& family, int stride,
                       std::vector<Patch>& patches) {
  constexpr float kMinWeight = 0.03F;
  constexpr std::array kUsedBits = {0, 1, 7};
  const int used_bits = kUsedBits[static_cast<int>(family.symmetry)];
  const int reach = (family.window - 1) * family.spacing;
  const int count = (level.side - 1 - reach) / stride + 1;
  const int margin = (level.side - 1 - reach) % stride / 2;
  std::array<float, kMaxSide> places;
  std::array<float, kMaxSide> nearness;
  for (int i = 0; i < count; ++i) {
    const double place = (margin + i * stride + reach / 2.0 + 0.5) / level.side - 0.5;
    places[i] = static_cast<float>(place);
    nearness[i] = static_cast<float>(portable::Exp(-family.centring * place * place));
  }

  size_t found = patches.size();
  patches.resize(found + count * count);
  const float share = 1 / static_cast<float>(family.window * family.window);
  std::array<Gradient, kMaxSide> columns;
  for (int row = 0; row < count; ++row) {
    const int first = (margin + row * stride) * level.side;
    std::copy_n(&level.gradients[first], level.side, columns.begin());
    for (int v = 1; v < family.window; ++v) {
      const Gradient* below = &level.gradients[first + v * family.spacing * level.side];
      for (int x = 0; x < level.side; ++x) Add(below[x], columns[x]);
    }
    for (int column = 0; column < count; ++column) {
      const int x = margin + column * stride;
      Gradient sum = columns[x];
      for (int u = 1; u < family.window; ++u) Add(columns[x + u * family.spacing], sum);
      const int orientation =
          int{sum.x < 0} | int{sum.y < 0} << 1 | int{std::abs(sum.y) > std::abs(sum.x)} << 2;
      const auto [gain, strength] = Contrast(family.kind, share * sum.length);
      const float weight = strength * nearness[row] * nearness[column];
      patches[found] = {&level.cells[family.kind][first + x],
                        static_cast<uint8_t>(level.side),
                        static_cast<uint8_t>(orientation & used_bits),
                        places[column],
                        places[row],
                        gain,
                        weight};
      found += size_t{weight >= kMinWeight};
    }
  }
  patches.resize(found);
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::fisher {

void MakeCells(const Picture& picture, bool in_colour, CellPyramid& pyramid) {
  CellPyramid::Wanted wanted{};
  for (const Family& family : kFamilies) {
    for (int i = 0; i < kLevels; ++i) wanted[i] |= unsigned{family.strides[i] > 0} << family.kind;
  }
  pyramid.Assign(picture, in_colour, wanted);
}

void FindPatches(const CellPyramid& pyramid, const Family& family, std::vector<Patch>& patches) {
  patches.clear();
  for (int i = 0; i < kLevels; ++i) {
    if (family.strides[i] == 0) continue;
    BOCAGE_DISPATCH(FindPatchesKernel)(pyramid.level(i), family, family.strides[i], patches);
  }
}

void GatherPatches(std::span<const Patch> patches, const Family& family, int16_t* values) {
  BOCAGE_DISPATCH(GatherPatchesKernel)(patches, family, values);
}

}  // namespace bocage::fisher
#endif
