#pragma once

#include <span>

#include "core/kernels/matrix.h"

// The loops of training by gradients. Unless it is a span, each array is a Matrix row of the given stride.
namespace asnmf::simd {

// Moves a row by −step · its gradient's running mean / the root of its running mean square, which the row's
// entries share. Both means forget at the given rates. It leaves the gradient 0.
struct AdamRates {
  float step;
  float meanRate;
  float squareRate;
};
extern void (*const adamStep)(AdamRates rates, float* gradient, float* mean, float& square, float* row,
                              int stride);

// Turns logits + offsets, together with `exact`, into `total` times their softmax, and returns the logarithm
// of its denominator. An offset or a logit of −∞ leaves an entry out.
extern float (*const softmax)(float* logits, const float* offsets, int stride, std::span<float> exact,
                              float total);

// Replaces each entry by e to its power, which is kept within ±40.
extern void (*const exponentiate)(float* row, int stride);

// Moves each entry that is not 0 away from 0 by its entry of `noise`.
extern void (*const addAwayFromZero)(float* row, const float* noise, int stride);

// These fetch the rows that later entries pick while they work, so they are quickest on one row after
// another. out += left.row(row) · right
extern void (*const addRowProduct)(const SparseMatrix& left, Index row, const Matrix& right, float* out);
// Sets the value of each entry (row, j) to left.row(row) · right.row(j).
extern void (*const scoreRow)(SparseMatrix& entries, Index row, const Matrix& left, const Matrix& right);

// out += leftᵀ · right, in the columns from `first` to `end`, which are whole blocks.
extern void (*const addTransposedProduct)(const SparseMatrix& left, const Matrix& right, int first, int end,
                                          Matrix& out);

}  // namespace asnmf::simd
