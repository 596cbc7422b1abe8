#include "core/bounds/bounds.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/bounds/factor_agreement.h"
#include "core/models/sample_loss.h"

namespace asnmf {

double largestSquaredRowNorm(const SparseMatrix& matrix) {
  double largest = 0;
  for (Index row = 0; row < matrix.rows(); ++row) {
    double squares = 0;
    for (const double value : matrix.row(row).values) squares += value * value;
    largest = std::max(largest, squares);
  }
  return largest;
}

Bounds paperBounds(const BoundInputs& inputs) {
  const double r = inputs.rank;
  const double rootM = std::sqrt(inputs.users);
  const double fixedTerms = std::sqrt(inputs.users * r) + r;
  const double betaFixed = inputs.normX * fixedTerms * inputs.normU;
  const double betaUpdated = inputs.normX * (fixedTerms + inputs.normX * rootM + r * rootM) * inputs.normU;
  const double confidence = std::sqrt(std::log(1 / inputs.delta) / (2 * inputs.items));
  const auto bound = [&](double beta) {
    return inputs.risk + beta + (2 * inputs.items * beta + inputs.maxLoss) * confidence;
  };
  return {betaFixed, betaUpdated, bound(betaFixed), bound(betaUpdated)};
}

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

BoundInputs WhatIf::appliedTo(BoundInputs measured) const {
  if (normX) {
    measured.normX = *normX;
    measured.maxLoss = *normX * *normX;
  }
  measured.normU = normU.value_or(measured.normU);
  measured.delta = delta;
  return measured;
}

BoundInputs rescaledToRank(BoundInputs inputs, int fromRank, int toRank) {
  if (fromRank == toRank) return inputs;
  // Averaged restarts multiply the rank, and a popularity factor adds 1.
  inputs.rank = std::max(1, inputs.rank / fromRank) * toRank + inputs.rank % fromRank;
  inputs.normU = std::sqrt(inputs.rank);
  return inputs;
}

}  // namespace asnmf
