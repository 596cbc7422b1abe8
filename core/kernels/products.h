#pragma once

#include "core/kernels/blas.h"
#include "core/kernels/eigen_view.h"
#include "core/kernels/gradient_kernels.h"
#include "core/kernels/parallel.h"

// Products that are added to a matrix in place, in the same bits for any number of threads.
namespace asnmf {

// out += left · right, for views of matrices or of their transposes. `out` may have further columns.
void addDenseProduct(const auto& left, const auto& right, Matrix& out, const Progress& progress) {
  forEachChunk(out.rows(), 256, progress, [&](Index first, Index end) {
    const auto turn = blasTurn();
    viewOf(out).block(first, 0, end - first, right.cols()).noalias() +=
        left.middleRows(first, end - first) * right;
  });
}

// out += leftᵀ · right. A row of `left` may list its entries in any order.
inline void addTransposedProduct(const SparseMatrix& left, const Matrix& right, Matrix& out,
                                 const Progress& progress) {
  // Each thread has its own columns. The processor fetches cache lines in pairs, so no strip is narrower.
  const int strip = (right.stride() > 256 ? 8 : 2) * Matrix::kRowMultiple;
  forEachChunk(right.stride(), strip, progress,
               [&](int first, int end) { simd::addTransposedProduct(left, right, first, end, out); });
}

}  // namespace asnmf
