#include "core/learners/fisher/cells.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#define HWY_TARGET_INCLUDE "core/learners/fisher/cells.cc"
#include "core/base/kernels-inl.h"

BOCAGE_BEGIN_KERNELS(bocage::fisher)
constexpr int kPixelChannels = 4;
constexpr float kRoot2 = std::numbers::sqrt2_v<float>;
using PixelTag = hn::CappedTag<float, kPixelChannels>;
using CellTag = hn::CappedTag<float, kCellChannels>;

// Each new pixel is the mean of the old ones under it, or lies between two if it is the smaller.
struct Taps {
  Taps(int from, int to)
      : count(from % to == 0 ? from / to : std::min(from, from / to + 2)), firsts(to) {
    const double step = static_cast<double>(from) / to;
    const double width = std::max(1.0, step);
    weights.reserve(to * count);
    for (int i = 0; i < to; ++i) {
      const double start = std::clamp((i + 0.5) * step - width / 2, 0.0, from - width);
      firsts[i] = std::min(static_cast<int>(start), from - count);
      for (int old = firsts[i]; old < firsts[i] + count; ++old) {
        const double shared = std::min(old + 1.0, start + width) - std::max(old + 0.0, start);
        weights.push_back(static_cast<float>(std::max(0.0, shared) / width));
      }
    }
  }

  int count;
  std::vector<int> firsts;
  std::vector<float> weights;
};

// A constant count of taps, if it is not zero, lets the compiler unroll.
template <int kTaps>
void StretchRow(const float* row, int channels, const Taps& taps, float* to) {
  const PixelTag d;
  const int count = kTaps > 0 ? kTaps : taps.count;
  const float* weights = taps.weights.data();
  for (const int first : taps.firsts) {
    const float* old = row + first * channels;
    for (int c = 0; c < kPixelChannels; c += ln::Step(d)) {
      auto sum = hn::Mul(hn::Set(d, weights[0]), hn::LoadU(d, old + c));
      for (int tap = 1; tap < count; ++tap)
        sum =
            hn::Add(sum, hn::Mul(hn::Set(d, weights[tap]), hn::LoadU(d, old + tap * channels + c)));
      hn::StoreU(sum, d, to + c);
    }
    weights += count;
    to += kPixelChannels;
  }
}

// Stretches to a square. Every new pixel has kPixelChannels, of which those past `channels` are
// junk.
template <typename Sample>
void Stretch(const Sample* from, int width, int height, int channels, int side, float* to) {
  const Taps across(width, side);
  const Taps down(height, side);
  const int length = width * channels;
  std::vector<float> buffer(length + kPixelChannels);
  float* HWY_RESTRICT row = buffer.data();
  for (int y = 0; y < side; ++y) {
    std::fill_n(row, length, 0.0F);
    for (int tap = 0; tap < down.count; ++tap) {
      const float weight = down.weights[y * down.count + tap];
      const Sample* HWY_RESTRICT old = from + static_cast<size_t>(down.firsts[y] + tap) * length;
      for (int i = 0; weight > 0 && i < length; ++i) row[i] += weight * static_cast<float>(old[i]);
    }
    float* stretched = to + y * side * kPixelChannels;
    switch (across.count) {
      case 2:
        StretchRow<2>(row, channels, across, stretched);
        break;
      case 3:
        StretchRow<3>(row, channels, across, stretched);
        break;
      case 4:
        StretchRow<4>(row, channels, across, stretched);
        break;
      default:
        StretchRow<0>(row, channels, across, stretched);
    }
  }
}

void ToOpponentColours(float* HWY_RESTRICT pixel, int count, bool is_grey, bool in_colour) {
  const float chroma = in_colour && !is_grey ? 1 : 0;
  const std::array luma = is_grey ? std::array{1.0F, 0.0F, 0.0F} : std::array{.299F, .587F, .114F};
  for (int i = 0; i < count; ++i, pixel += kPixelChannels) {
    const float red = pixel[0];
    const float green = pixel[1];
    const float blue = pixel[2];
    pixel[0] = luma[0] * red + luma[1] * green + luma[2] * blue;
    pixel[1] = chroma * (red - green);
    pixel[2] = chroma * (0.5F * (red + green) - blue);
    pixel[3] = 0;
  }
}

// Shares each pixel's gradient between the two nearest of the 8 directions, and sums over cells.
void SumEdges(const float* pixels, int side, float* cells) {
  // A direction's share is the lesser of two linear functions, each zero along one neighbour.
  alignas(32) constexpr float kFirstX[] = {1, 0, -1, -kRoot2, -1, 0, 1, kRoot2};
  alignas(32) constexpr float kFirstY[] = {1, kRoot2, 1, 0, -1, -kRoot2, -1, 0};
  alignas(32) constexpr float kSecondX[] = {1, kRoot2, 1, 0, -1, -kRoot2, -1, 0};
  alignas(32) constexpr float kSecondY[] = {-1, 0, 1, kRoot2, 1, 0, -1, -kRoot2};
  const CellTag d;
  // Brightness, with its edges repeated all round.
  const int stride = side + 2;
  thread_local std::vector<float> padded;
  padded.resize(stride * stride);
  for (int y = -1; y <= side; ++y) {
    const float* HWY_RESTRICT from = pixels + std::clamp(y, 0, side - 1) * side * kPixelChannels;
    float* HWY_RESTRICT row = &padded[(y + 1) * stride + 1];
    for (int x = 0; x < side; ++x) row[x] = from[x * kPixelChannels];
    row[-1] = row[0];
    row[side] = row[side - 1];
  }
  float across[2 * (kLevelSides[0] + 2)];
  float down[2 * (kLevelSides[0] + 2)];
  for (int y = 0; y < side; y += 2, cells += side / 2 * kCellChannels) {
    const float* rows = &padded[(y + 1) * stride + 1];
    for (int i = 0; i < stride + side; ++i) {
      across[i] = rows[i + 1] - rows[i - 1];
      down[i] = rows[i + stride] - rows[i - stride];
    }
    for (int c = 0; c < kCellChannels; c += ln::Step(d)) {
      const auto share = [&](int i) HWY_ATTR {
        const auto dx = hn::Set(d, across[i]);
        const auto dy = hn::Set(d, down[i]);
        const auto first =
            hn::Add(hn::Mul(dx, hn::Load(d, kFirstX + c)), hn::Mul(dy, hn::Load(d, kFirstY + c)));
        const auto second =
            hn::Add(hn::Mul(dx, hn::Load(d, kSecondX + c)), hn::Mul(dy, hn::Load(d, kSecondY + c)));
        return hn::Max(hn::Min(first, second), hn::Zero(d));
      };
      for (int x = 0; x < side; x += 2) {
        const auto sum = hn::Add(hn::Add(share(x), share(x + 1)),
                                 hn::Add(share(stride + x), share(stride + x + 1)));
        hn::StoreU(hn::Mul(sum, hn::Set(d, 0.25F)), d, cells + x / 2 * kCellChannels + c);
      }
    }
  }
}

void SumColours(const float* pixels, int side, float* cell) {
  // Stored pictures have lost the finest changes of chroma, which a query still has.
  constexpr float kSpreadWeights[] = {0.5F, 0, 0, 0};
  const PixelTag d;
  const int stride = side * kPixelChannels;
  for (int y = 0; y < side; y += 2) {
    for (int x = 0; x < side; x += 2, cell += kCellChannels) {
      for (int c = 0; c < kPixelChannels; c += ln::Step(d)) {
        const float* pixel = pixels + y * stride + x * kPixelChannels + c;
        const auto top_left = hn::LoadU(d, pixel);
        const auto top_right = hn::LoadU(d, pixel + kPixelChannels);
        const auto left = hn::LoadU(d, pixel + stride);
        const auto right = hn::LoadU(d, pixel + stride + kPixelChannels);
        const auto sum = hn::Add(hn::Add(top_left, right), hn::Add(top_right, left));
        const auto spread =
            hn::Add(hn::Abs(hn::Sub(top_left, right)), hn::Abs(hn::Sub(top_right, left)));
        hn::StoreU(hn::Mul(sum, hn::Set(d, 0.25F)), d, cell + c);
        hn::StoreU(hn::Mul(spread, hn::LoadU(d, kSpreadWeights + c)), d, cell + kPixelChannels + c);
      }
    }
  }
}

void CopyPixels(const float* pixels, int side, Cell* cell) {
  const int stride = side * kPixelChannels;
  for (int y = 0; y < side; y += 2) {
    for (int x = 0; x < side; x += 2, ++cell) {
      const float* top = pixels + y * stride + x * kPixelChannels;
      const float* low = top + stride;
      const auto level = [](float value) { return static_cast<int16_t>(2 * value); };
      const auto chroma = [&](int c) {
        return static_cast<int16_t>(top[c] + top[kPixelChannels + c] + low[c] +
                                    low[kPixelChannels + c]);
      };
      *cell = {level(top[0]), level(top[kPixelChannels]),
               level(low[0]), level(low[kPixelChannels]),
               chroma(1),     chroma(2)};
    }
  }
}

// By the weights 1 2 1, each way. `side` is in cells.
void BlurCells(const float* sharp, int side, float* blurred) {
  const int length = side * kCellChannels;
  float buffer[(kLevelSides[0] / 2 + 2) * kCellChannels] = {};
  float* HWY_RESTRICT row = buffer + kCellChannels;
  for (int y = 0; y < side; ++y) {
    const float* above = sharp + std::max(y - 1, 0) * length;
    const float* below = sharp + std::min(y + 1, side - 1) * length;
    for (int i = 0; i < length; ++i) row[i] = above[i] + below[i] + 2 * sharp[y * length + i];
    for (int c = 0; c < kCellChannels; ++c) {
      row[c - kCellChannels] = row[c];
      row[length + c] = row[length + c - kCellChannels];
    }
    float* HWY_RESTRICT out = blurred + y * length;
    for (int i = 0; i < length; ++i)
      out[i] = (row[i - kCellChannels] + row[i + kCellChannels] + 2 * row[i]) / 16;
  }
}

// Straight near zero, where a plain root would amplify the noise of compression.
void TakeRoots(const float* values, std::vector<Cell>& cells) {
  const hn::CappedTag<float, 2 * kCellChannels> d;
  const hn::Rebind<int16_t, decltype(d)> shorts;
  auto* roots = reinterpret_cast<int16_t*>(cells.data());
  for (size_t i = 0; i < cells.size() * kCellChannels; i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values + i);
    const auto lifted = hn::Sqrt(hn::Add(hn::Abs(value), hn::Set(d, 1)));
    const auto root = hn::CopySign(hn::Mul(hn::Sub(lifted, hn::Set(d, 1)), hn::Set(d, 64)), value);
    hn::StoreU(hn::DemoteTo(shorts, hn::ConvertTo(hn::RebindToSigned<decltype(d)>(), root)), shorts,
               roots + i);
  }
}

void SumGradients(const float* HWY_RESTRICT edges, std::vector<Gradient>& gradients) {
  for (Gradient& gradient : gradients) {
    const float falling = (edges[1] - edges[5]) / kRoot2;
    const float rising = (edges[7] - edges[3]) / kRoot2;
    gradient = {edges[0] - edges[4] + falling + rising, edges[2] - edges[6] + falling - rising,
                (edges[0] + edges[4] + (edges[2] + edges[6])) +
                    (edges[1] + edges[5] + (edges[3] + edges[7])),
                0};
    edges += kCellChannels;
  }
}

void StretchLevelsKernel(const Picture& picture, bool in_colour,
                         std::array<std::vector<float>, kLevels>& pixels) {
  for (int i = 0; i < kLevels; ++i) {
    const int side = kLevelSides[i];
    pixels[i].resize(side * side * kPixelChannels);
    if (i == 0) {
      Stretch(picture.Row(0), picture.width, picture.height, picture.channels, side,
              pixels[i].data());
      ToOpponentColours(pixels[i].data(), side * side, picture.channels == 1, in_colour);
    } else {
      const int finer = std::max(0, i - 2);
      Stretch(pixels[finer].data(), kLevelSides[finer], kLevelSides[finer], kPixelChannels, side,
              pixels[i].data());
    }
  }
}

void MakeCellsKernel(const float* pixels, unsigned wanted, float* sharp, float* blurred,
                     Level& level) {
  const int count = level.side * level.side;
  level.gradients.resize(count);
  level.cells[kEdgeCells].resize(count);
  SumEdges(pixels, 2 * level.side, sharp);
  BlurCells(sharp, level.side, blurred);
  SumGradients(blurred, level.gradients);
  TakeRoots(blurred, level.cells[kEdgeCells]);
  if ((wanted >> kPixelCells & 1) != 0) {
    level.cells[kPixelCells].resize(count);
    CopyPixels(pixels, 2 * level.side, level.cells[kPixelCells].data());
  }
  if ((wanted >> kColourCells & 1) != 0) {
    level.cells[kColourCells].resize(count);
    SumColours(pixels, 2 * level.side, sharp);
    BlurCells(sharp, level.side, blurred);
    TakeRoots(blurred, level.cells[kColourCells]);
  }
}

BOCAGE_END_KERNELS

#if HWY_ONCE
namespace bocage::fisher {

void CellPyramid::Assign(const Picture& picture, bool in_colour, const Wanted& wanted) {
  BOCAGE_DISPATCH(StretchLevelsKernel)(picture, in_colour, pixels_);
  sharp_.resize(kLevelSides[0] * kLevelSides[0] / 4 * kCellChannels);
  blurred_.resize(sharp_.size());
  for (int i = 0; i < kLevels; ++i) {
    levels_[i].side = kLevelSides[i] / 2;
    BOCAGE_DISPATCH(MakeCellsKernel)
    (pixels_[i].data(), wanted[i], sharp_.data(), blurred_.data(), levels_[i]);
  }
}

}  // namespace bocage::fisher
#endif
