#pragma once

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// Inverts a symmetric matrix in place, reading its lower triangle and filling both. The bits do not depend on
// the number of threads. Returns false, leaving rubbish, when rounding shows it not to be positive definite.
[[nodiscard]] bool invertPositiveDefinite(Matrix& matrix, const Progress& progress = {});

}  // namespace asnmf
