// The arithmetic of a convolutional network. Lanes run along channels, and each has its own sum in
// a fixed order, so every vector target gives the same bits.
#pragma once

#include <span>
#include <vector>

namespace bocage::convnet {

// Every `width` below is a multiple of this.
inline constexpr int kChannelStep = 16;

using Offsets = std::span<const int>;

// 0, step, 2 * step and so on.
std::vector<int> Strided(int count, int step);

// Entry (i, j) is data[rows[i] + columns[j]]. So a convolution's patches, or a transposed matrix,
// need no copy.
struct IndirectMatrix {
  const float* data;
  Offsets rows;
  Offsets columns;
};

// Adds row i of left * right to product + product_rows[i]. `right` is dense, with `width` columns.
// The product's rows must not overlap.
void MultiplyAdd(const IndirectMatrix& left, const float* right, int width, float* product,
                 Offsets product_rows);

// The mean and the variance of each column of a dense matrix.
void Moments(const float* sums, int count, int width, float* means, float* variances);

// Maps each channel's value to value * scale + shift.
struct ChannelAffine {
  const float* scales;
  const float* shifts;
  int width;
};

// Writes max(floor, affine(row i of `sums`)) to output + rows[i].
void Activate(const float* sums, const ChannelAffine& affine, float floor, float* output,
              Offsets rows);

// Backpropagates through a ReLU and batch normalisation. Given the gradient of what Activate wrote,
// replaces `sums` by their gradient, and writes that of the biases.
void BackpropagateActivation(const float* gradient, Offsets rows, const ChannelAffine& affine,
                             const float* means, float* sums, float* bias_gradient);

}  // namespace bocage::convnet
