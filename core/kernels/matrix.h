#pragma once

#include <vector>

#include "core/base/large_pages.h"
#include "core/data/sparse_matrix.h"

namespace asnmf {

// Dense, row-major float32 factors. Rows are aligned and padded with zeros to a whole number of the widest
// vectors, so that kernels need no tail loop.
class Matrix {
 public:
  static constexpr int kRowMultiple = 16;

  Matrix() = default;
  // Filled with zeros.
  Matrix(Index rows, int columns)
      : rows_(rows),
        columns_(columns),
        stride_((columns + kRowMultiple - 1) / kRowMultiple * kRowMultiple),
        blocks_(static_cast<std::size_t>(rows) * stride_ / kRowMultiple) {}

  Index rows() const { return rows_; }
  int columns() const { return columns_; }
  int stride() const { return stride_; }
  std::size_t bytes() const { return blocks_.size() * sizeof(Block); }

  float* row(Index r) {
    return reinterpret_cast<float*>(blocks_.data()) + static_cast<std::size_t>(r) * stride_;
  }
  const float* row(Index r) const {
    return reinterpret_cast<const float*>(blocks_.data()) + static_cast<std::size_t>(r) * stride_;
  }
  float& operator()(Index r, int c) { return row(r)[c]; }
  float operator()(Index r, int c) const { return row(r)[c]; }

  bool operator==(const Matrix&) const = default;

 private:
  struct alignas(kRowMultiple * sizeof(float)) Block {
    float lanes[kRowMultiple];
    bool operator==(const Block&) const = default;
  };

  Index rows_ = 0;
  int columns_ = 0;
  int stride_ = 0;
  std::vector<Block, LargePageAllocator<Block>> blocks_;
};

}  // namespace asnmf
