// Products of 16-bit matrices. Integer sums are the same in any order, so on every vector target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace bocage {

// The right factor of a product, laid out for multiply-add instructions: panels of columns, in
// which each two rows are interleaved.
class PackedMatrix {
 public:
  static constexpr int kPanel = 32;

  PackedMatrix() = default;

  // `at(row, column)` gives the entries. Zeros pad the rows to an even number, and the columns to
  // whole panels.
  template <typename At>
  PackedMatrix(int rows, int columns, At at)
      : rows_(rows + rows % 2),
        columns_((columns + kPanel - 1) / kPanel * kPanel),
        entries_(static_cast<size_t>(rows_) * columns_) {
    for (int first = 0; first < columns; first += kPanel) {
      int16_t* panel = &entries_[static_cast<size_t>(first) * rows_];
      for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < kPanel && first + i < columns; ++i) {
          panel[row / 2 * 2 * kPanel + 2 * i + row % 2] = at(row, first + i);
        }
      }
    }
  }

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  const int16_t* Panel(int first_column) const {
    return &entries_[static_cast<size_t>(first_column) * rows_];
  }

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<int16_t> entries_;
};

// Multiplies `count` rows of right.rows() entries, `stride` apart, by `right`. Writes `count` rows
// of right.columns() sums, which wrap around if they overflow.
void Multiply(const int16_t* left, int count, size_t stride, const PackedMatrix& right,
              int32_t* product);

// The dot product of two vectors of one length, which is a multiple of 32.
int32_t Dot(std::span<const int16_t> a, const int8_t* b);

}  // namespace bocage
