#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "core/kernels/matrix.h"

namespace asnmf {

// The constants of Σ W_ai [(x_ai − u_a·v_i)² + λ(‖u_a‖² + ‖v_i‖²)], where W is 1 on observed entries and
// `weight` elsewhere.
struct Objective {
  double weight = 0;
  double lambda = 0;
  // Multiplies each row's ridge by (its entries / the mean row's entries) to this power.
  double exponent = 0;
  double density = 1;   // Of the training data, which gives the mean row's entries.
  double sparsity = 0;  // Adds Σ W_ai · sparsity · (‖u_a‖₁ + ‖v_i‖₁), for non-negative factors.

  double weightOfRow(Index observed, Index others) const { return observed + weight * (others - observed); }

  // λ times the sum of the weights of a row that has `observed` of `others` entries, tilted by the exponent.
  double ridge(Index observed, Index others) const {
    const double share = observed / (density * others);
    const double tilt = exponent == 0 || observed == 0 ? 1
                        : exponent == -1               ? 1 / share
                                                       : std::pow(share, exponent);
    return tilt * lambda * weightOfRow(observed, others);
  }
};

// Half an iteration: one factor moves while the other is fixed. With V the fixed rows that a row observes,
// and G the Gram matrix of all fixed rows, it minimises uᵀAu − 2uᵀVᵀx with A = wG + (1 − w)VᵀV + ridge·I.
struct HalfStep {
  const SparseMatrix& entries;  // A row for each row of `moving`.
  const Matrix& fixed;
  Index fixedInUse;  // The rows of `fixed` that have training data.
  Objective objective;
  Matrix& moving;
  // What the ridge pulls towards in place of 0: one row for all, or a row for each row of `moving`.
  const Matrix* targets = nullptr;
  // For entries whose weight W is not 1: W − w for each of entries.values, which then hold W·x.
  const float* extraWeights = nullptr;

  const float* targetOf(Index row) const {
    return targets == nullptr ? nullptr : targets->row(targets->rows() == 1 ? 0 : row);
  }
  const float* extraWeightsOf(Index row) const {
    return extraWeights == nullptr ? nullptr : extraWeights + entries.offsets[row];
  }
  // What the target and the sparsity add to Vᵀx, in the columns from `first` on that `term` has room for.
  void findLinearTerm(Index row, std::span<float> term, int first = 0) const {
    const Index observed = entries.row(row).size();
    const auto ridge = static_cast<float>(objective.ridge(observed, fixedInUse));
    const auto cost =
        static_cast<float>(objective.sparsity * objective.weightOfRow(observed, fixedInUse) / 2);
    const float* target = targetOf(row);
    for (int k = 0; k < std::min<int>(term.size(), moving.columns() - first); ++k)
      term[k] = (target == nullptr ? 0 : ridge * target[first + k]) - cost;
  }
  bool hasLinearTerm() const { return targets != nullptr || objective.sparsity > 0; }
};

// A moving row without its zeros.
struct NonZeros {
  std::vector<Index> columns;
  std::vector<float> values;
};

// A few columns of a half step whose Gram matrix is too large for a core's cache. Their part of it does fit,
// and serves one row after another.
struct ColumnBlock {
  int first;
  const Matrix& fixed;  // Only these columns of the fixed rows, and of the Gram matrix.
  const Matrix& gram;
  bool admits;                 // Whether a coordinate may leave 0.
  std::span<NonZeros> moving;  // They take the place of the step's moving rows.
  float* errors;  // (W − w) u·v − W·x for each of entries.values, which the sweeps keep true.
};

// Each of these lowers the objective of the listed rows, which are not empty, on the calling thread.
namespace simd {

// Preconditioned conjugate gradients, in a basis in which G is the diagonal `eigenvalues`. A row stops early
// once its residual is `tolerance` of what it was.
extern void (*const conjugateGradient)(const HalfStep& step, std::span<const Index> rows,
                                       const Matrix& eigenvalues, int mostSteps, float tolerance);

// Exact minimisation over one non-negative coordinate after another.
extern void (*const coordinateDescent)(const HalfStep& step, std::span<const Index> rows, const Matrix& gram);

// One sweep of the same over a block.
extern void (*const descendInBlock)(const HalfStep& step, std::span<const Index> rows,
                                    const ColumnBlock& block);

// u ← u ∘ Vᵀx / Au. It takes no extra weights.
extern void (*const multiplicativeUpdate)(const HalfStep& step, std::span<const Index> rows,
                                          const Matrix& gram);

}  // namespace simd
}  // namespace asnmf
