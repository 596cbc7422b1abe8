#pragma once

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

struct Eigenbasis {
  Matrix vectors;  // One a column.
  Matrix values;   // One row, the largest first.
};

// Of a positive semi-definite matrix.
Eigenbasis eigenbasisOf(const Matrix& gram);

// Turns the columns, in the listed rows, into orthonormal ones in the order of their singular values, and
// returns the squares of those. A column whose square is a negligible share of the largest becomes 0.
Matrix orthonormalise(Matrix& columns, std::span<const Index> rows, float negligible,
                      const Progress& progress);

// The orthogonal factor of the polar decomposition. It maps the directions that `square` lacks to 0.
Matrix nearestOrthogonal(const Matrix& square);

// Inverts a symmetric matrix in place, reading its lower triangle and filling both. It is positive definite
// in its first `positiveRows` rows and columns, and negative definite in the others. Returns false, leaving
// rubbish, when rounding shows that it is not.
[[nodiscard]] bool invertQuasiDefinite(Matrix& matrix, Index positiveRows, const Progress& progress);

[[nodiscard]] inline bool invertPositiveDefinite(Matrix& matrix, const Progress& progress = {}) {
  return invertQuasiDefinite(matrix, matrix.rows(), progress);
}

}  // namespace asnmf
