#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/bounds/bounds.h"
#include "core/bounds/factor_agreement.h"
#include "core/models/sample_loss.h"

namespace asnmf {
namespace {

double largestSquaredRowNorm(const SparseMatrix& matrix) {
  double largest = 0;
  for (Index row = 0; row < matrix.rows(); ++row) {
    double squares = 0;
    for (const double value : matrix.row(row).values) squares += value * value;
    largest = std::max(largest, squares);
  }
  return largest;
}

}  // namespace

BoundInputs measureBoundInputs(const TrainingData& data, const Factors& fit, const Progress& progress) {
  const std::vector<double> losses = sampleLosses(fit, data.byItem, progress);
  BoundInputs inputs;
  inputs.maxLoss = largestSquaredRowNorm(data.byItem);
  inputs.normX = std::sqrt(inputs.maxLoss);
  inputs.rank = fit.users.columns();
  // Each column scaled to length 1 adds 1 to the squared Frobenius norm.
  inputs.normU = std::sqrt(countLiveFactors(fit.users));
  inputs.users = data.byUser.nonEmptyRows();
  inputs.items = data.byItem.nonEmptyRows();
  inputs.risk = std::accumulate(losses.begin(), losses.end(), 0.0) / inputs.items;
  return inputs;
}

}  // namespace asnmf
