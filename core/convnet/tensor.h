#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace bocage::convnet {

// Keeps vector loads within one cache line.
template <typename T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{64};

  AlignedAllocator() = default;
  template <typename U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}

  T* allocate(size_t count) { return static_cast<T*>(operator new(count * sizeof(T), kAlignment)); }
  void deallocate(T* items, size_t /*count*/) { operator delete(items, kAlignment); }
  bool operator==(const AlignedAllocator&) const = default;
};

using Floats = std::vector<float, AlignedAllocator<float>>;

struct Shape {
  int pixels() const { return count * height * width; }
  bool operator==(const Shape&) const = default;

  int count = 0;
  int height = 0;
  int width = 0;
  int channels = 0;
};

// A batch of feature maps with interleaved channels. Each has a border of zeros, which is the
// padding of the convolution that reads it.
class Tensor {
 public:
  static constexpr int kBorder = 2;

  // Keeps its memory. All but the border may then hold anything.
  void Reshape(const Shape& shape) {
    if (shape == shape_) return;
    shape_ = shape;
    values_.resize(std::max<size_t>(values_.size(), size()));
    // The border is what lies between one row and the next.
    float* gap = data();
    for (int row = 0; row < shape.count * shape.height; ++row) {
      float* start = data() + Offset(row / shape.height, row % shape.height, 0);
      std::fill(gap, start, 0);
      gap = start + shape.width * shape.channels;
    }
    std::fill(gap, data() + size(), 0);
  }
  void Clear() { std::fill_n(data(), size(), 0); }

  // Of its values, with the borders.
  int size() const { return Offset(shape_.count, -kBorder, -kBorder); }
  int Offset(int map, int y, int x) const {
    const int row = map * (shape_.height + 2 * kBorder) + y + kBorder;
    return (row * (shape_.width + 2 * kBorder) + x + kBorder) * shape_.channels;
  }
  float* At(int map, int y = 0, int x = 0) { return &values_[Offset(map, y, x)]; }
  const float* At(int map, int y = 0, int x = 0) const { return &values_[Offset(map, y, x)]; }

  const Shape& shape() const { return shape_; }
  float* data() { return values_.data(); }
  const float* data() const { return values_.data(); }

 private:
  Shape shape_;
  Floats values_;
};

}  // namespace bocage::convnet
