#include "core/learners/rcnn/proposer.h"

#include <algorithm>
#include <cmath>

namespace bocage::rcnn {
namespace {

// Few cells hold a centre, so that is what an untrained network says.
constexpr float kPriorLogit = -4;
constexpr float kMinObjectness = 0.02F;
constexpr float kMaxProposalIoU = 0.6F;
// A level is cut into tiles, which bounds memory. The margin gives their outer cells context.
constexpr int kTileCells = 112;
constexpr int kMarginCells = 4;

bool IsPeak(const convnet::Tensor& outputs, int x, int y) {
  const float score = *outputs.At(0, y, x);
  for (int i = 0; i < 9; ++i) {
    if (*outputs.At(0, y + i / 3 - 1, x + i % 3 - 1) > score) return false;
  }
  return true;
}

// `step` is the side of the level's pixels in the scene's, and `tile` is in cells.
void ProposeInTile(const convnet::Network& network, const Planes& scene, float step,
                   const Rect& tile, std::vector<Detection>& proposals) {
  thread_local convnet::Tensor input;
  thread_local convnet::Workspace workspace;
  const int columns = tile.right - tile.left + 2 * kMarginCells;
  const int rows = tile.bottom - tile.top + 2 * kMarginCells;
  const float left = step * static_cast<float>((tile.left - kMarginCells) * Proposer::kStride);
  const float top = step * static_cast<float>((tile.top - kMarginCells) * Proposer::kStride);
  input.Reshape(
      {1, rows * Proposer::kStride, columns * Proposer::kStride, convnet::kInputChannels});
  DrawPatch(scene, {step, 0, 0, step, left, top}, {}, 0, input);
  const convnet::Tensor& outputs = network.Run(input, workspace);
  const float floor = Logit(kMinObjectness) - kPriorLogit;
  for (int y = kMarginCells; y < rows - kMarginCells; ++y) {
    for (int x = kMarginCells; x < columns - kMarginCells; ++x) {
      const float* cell = outputs.At(0, y, x);
      if (*cell < floor || !IsPeak(outputs, x, y)) continue;
      const Box found = ApplyDelta(Proposer::AnchorAt(x, y), cell + 1);
      const Box box = ClipTo(
          {left + step * found.x, top + step * found.y, step * found.width, step * found.height},
          scene[0].width(), scene[0].height());
      if (std::min(box.width, box.height) >= 1)
        proposals.push_back({0, Proposer::Objectness(cell), box});
    }
  }
}

}  // namespace

const convnet::Architecture& Proposer::Architecture() {
  static const convnet::Architecture layers = {{.outputs = 16, .size = 4, .stride = 2},
                                               {.outputs = 32, .stride = 2},
                                               {.outputs = 32},
                                               {.outputs = 32, .padding = 2, .dilation = 2},
                                               {.outputs = 32, .padding = 2, .dilation = 2},
                                               convnet::Head(5)};
  return layers;
}

Box Proposer::AnchorAt(int column, int row) {
  constexpr float kSide = 20;
  return {static_cast<float>(kStride * column + 1), static_cast<float>(kStride * row + 1), kSide,
          kSide};
}

float Proposer::Objectness(const float* outputs) { return Sigmoid(*outputs + kPriorLogit); }

std::vector<Detection> Proposer::Propose(const Planes& scene, const SizeRange& sizes,
                                         bool is_dense) const {
  const float next_level =
      is_dense ? std::sqrt(kLevelSizes.smallest * kLevelSizes.largest) : kLevelSizes.largest;
  std::vector<Detection> proposals;
  const auto longer_side = static_cast<float>(std::max(scene[0].width(), scene[0].height()));
  float size = std::min(sizes.smallest, longer_side);
  do {
    const float step = size / kLevelSizes.smallest;
    const auto cells = [&](int pixels) {
      return static_cast<int>(std::ceil(static_cast<float>(pixels) / step / kStride));
    };
    const int columns = cells(scene[0].width());
    const int rows = cells(scene[0].height());
    for (int top = 0; top < rows; top += kTileCells) {
      for (int left = 0; left < columns; left += kTileCells) {
        const Rect tile = {left, top, std::min(columns, left + kTileCells),
                           std::min(rows, top + kTileCells)};
        ProposeInTile(network, scene, step, tile, proposals);
      }
    }
    size = step * next_level;
  } while (size < std::min(sizes.largest, longer_side));
  const std::vector<Maximum> maxima =
      SuppressNonMaxima(std::move(proposals), 4 * sizes.smallest,
                        [](const Detection& stronger, const Detection& weaker) {
                          return IoU(stronger.box, weaker.box) > kMaxProposalIoU;
                        });
  std::vector<Detection> kept(maxima.size());
  std::ranges::transform(maxima, kept.begin(), &Maximum::kept);
  return kept;
}

}  // namespace bocage::rcnn
