#pragma once

#include "core/kernels/dense.h"

namespace asnmf {

// Dense algebra on matrices that are too large for a core's cache, through Eigen and OpenBLAS. Each call of
// theirs runs on one thread, so the bits do not depend on the number of threads.

// Up to this rank the kernels of dense.h are faster, and beyond it they hand over to these.
inline constexpr int kLargestSmallRank = 512;

// Inverts a symmetric matrix in place, reading its lower triangle and filling both. Returns false, leaving
// rubbish, when rounding shows it not to be positive definite.
[[nodiscard]] bool invertPositiveDefinite(Matrix& matrix, const Progress& progress = {});

Eigenbasis largeEigenbasisOf(const Matrix& gram);
// Replaces each listed row v by v · square, on the calling thread.
void multiplyByLarge(Matrix& factors, std::span<const Index> rows, const Matrix& square);
// Adds vᵀv to the upper triangle of `sum` for each listed row v, on the calling thread.
void addLargeGram(const Matrix& factors, std::span<const Index> rows, Matrix& sum);

}  // namespace asnmf
