#pragma once

#include <span>

#include "core/kernels/matrix.h"

namespace asnmf {

// Products with matrices that are too large for a core's cache, through Eigen, on the calling thread.

// Up to this rank the kernels of dense.h are faster, and beyond it they hand over to these.
inline constexpr int kLargestSmallRank = 512;

// Replaces each listed row v by v · square.
void multiplyByLarge(Matrix& factors, std::span<const Index> rows, const Matrix& square);
// Adds vᵀv to the upper triangle of `sum` for each listed row v.
void addLargeGram(const Matrix& factors, std::span<const Index> rows, Matrix& sum);

}  // namespace asnmf
