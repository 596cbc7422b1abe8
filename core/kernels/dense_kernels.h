#pragma once

#include <span>

#include "core/kernels/matrix.h"

// Single-threaded pieces of dense algebra, in the best instruction set of the processor.
#include <string>

namespace asnmf::simd {

// That instruction set, and the processor for which OpenBLAS chose its kernels: "AVX2 (Zen)".
std::string instructionSet();

// So many rows at a time stay in the first-level cache during a product.
inline constexpr std::size_t kCachedRows = 96;

// Adds aᵀb to `sum`, which has left.stride() rows, for each pair of listed rows a and b. When `left` and
// `right` are one matrix, only the upper triangle is whole.
extern void (*const addOuterProducts)(const Matrix& left, std::span<const Index> leftRows,
                                      const Matrix& right, std::span<const Index> rightRows, Matrix& sum);

// Replaces each listed row v by v · square.
extern void (*const multiplyRows)(Matrix& factors, std::span<const Index> rows, const Matrix& square);

// Sets row j of `out` to the absolute values of (row rows[j]) · square.
extern void (*const magnitudesOfProduct)(const Matrix& factors, std::span<const Index> rows,
                                         const Matrix& square, Matrix& out);

// Sets row j of `out` to (row rows[j]) · right, over as many columns as `right` has rows. Unlike OpenBLAS's,
// an entry's bits do not depend on the other rows and columns.
extern void (*const productOfRows)(const Matrix& factors, std::span<const Index> rows, const Matrix& right,
                                   Matrix& out);

// out += left · right
extern void (*const addProduct)(SparseRow left, const Matrix& right, float* out);

// The same for every row of `left`, in the same bits. Each strip of `right` stays cached for all of them.
extern void (*const addProducts)(const SparseMatrix& left, const Matrix& right, Matrix& out);

// sums += weight · row², column by column. Both are Matrix rows of this stride.
extern void (*const addSquares)(const float* row, float weight, int stride, float* sums);

// out += Σ weights[j] · (row indices[j]) in double, for rows of `stride` numbers, a multiple of 16.
extern void (*const addRows)(const float* first, int stride, std::span<const Index> indices,
                             const double* weights, double* out);
extern void (*const addDoubleRows)(const double* first, int stride, std::span<const Index> indices,
                                   const double* weights, double* out);

}  // namespace asnmf::simd
