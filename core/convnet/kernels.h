// The arithmetic of a convolutional network. Lanes run along channels, and each has its own sum in
// a fixed order, so every vector target gives the same bits.
#pragma once

#include <span>
#include <vector>

#include "core/convnet/tensor.h"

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

// Maps each channel's value to max(floor, affine(value)).
struct Activation {
  ChannelAffine affine;
  float floor;
};

// Activates row i of `sums`, and writes it to output + rows[i].
void Activate(const float* sums, const Activation& activation, float* output, Offsets rows);

// The same for the rows of left * right.
void MultiplyActivate(const IndirectMatrix& left, const float* right, const Activation& activation,
                      float* output, Offsets rows);

// Squares of pixels. Pixel (x, y) of the i-th is at data + corners[i] + x * across + y * down.
template <typename Float>
struct Tiles {
  Float* data;
  Offsets corners;
  int across;
  int down;
};

// Convolves tiles of 4 by 4 pixels with a kernel of 3 by 3, and activates those of 2 by 2 that this
// gives. It is F(2x2, 3x3) of Lavin and Gray's "Fast Algorithms for Convolutional Neural Networks",
// with 16 products for the plain way's 36. `weights` are those that TransformWeights gave.
void ConvolveTiles(const Tiles<const float>& input, int channels, const float* weights,
                   const Activation& activation, const Tiles<float>& output);
Floats TransformWeights(const Floats& weights);

// Backpropagates through a ReLU and batch normalisation. Given the gradient of what Activate wrote,
// replaces `sums` by their gradient, and writes that of the biases.
void BackpropagateActivation(const float* gradient, Offsets rows, const ChannelAffine& affine,
                             const float* means, float* sums, float* bias_gradient);

}  // namespace bocage::convnet
