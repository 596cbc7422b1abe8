#include "core/models/sample_loss.h"

#include <tbb/enumerable_thread_specific.h>

#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

Matrix gramOfBasis(const Factors& fit, const Progress& progress) {
  if (numberIn(fit.settings, "weight") == 0) return {};
  return gramMatrix(fit.users, indicesBelow(fit.users.rows()), progress);
}

}  // namespace

ExactSolver::Solution sampleLoss(const Factors& fit, SparseRow sample) {
  const Matrix gram = gramOfBasis(fit, {});
  return ExactSolver(fit.users, gram, numberIn(fit.settings, "weight")).solveNonNegative(sample, 0);
}

std::vector<double> sampleLosses(const Factors& fit, const SparseMatrix& samples, const Progress& progress) {
  const Matrix gram = gramOfBasis(fit, progress);
  const double weight = numberIn(fit.settings, "weight");
  const bool warm = fit.items.rows() == samples.rows() && fit.items.columns() == fit.users.columns();
  tbb::enumerable_thread_specific<ExactSolver> solvers([&] { return ExactSolver(fit.users, gram, weight); });
  std::vector<double> losses(samples.rows());
  forEachIndex(losses.size(), 32, progress, [&](Index row) {
    progress.check();
    if (samples.row(row).empty()) return;
    const float* guess = warm ? fit.items.row(row) : nullptr;
    losses[row] = solvers.local().solveNonNegative(samples.row(row), 0, guess).minimum;
  });
  return losses;
}

}  // namespace asnmf
