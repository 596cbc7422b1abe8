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

// The orthogonal factor of the polar decomposition. It maps the directions that `square` lacks to 0.
Matrix nearestOrthogonal(const Matrix& square);

// Inverts a symmetric matrix in place, reading its lower triangle and filling both. Returns false, leaving
// rubbish, when rounding shows it not to be positive definite.
[[nodiscard]] bool invertPositiveDefinite(Matrix& matrix, const Progress& progress = {});

}  // namespace asnmf
