#include "core/bounds/bounds.h"

#include <cmath>

namespace asnmf {

double confidenceFactor(const BoundInputs& inputs) {
  return std::sqrt(std::log(1 / inputs.delta) / (2 * inputs.items));
}

Bounds paperBounds(const BoundInputs& inputs) {
  const double r = inputs.rank;
  const double rootM = std::sqrt(inputs.users);
  const double fixedTerms = std::sqrt(inputs.users * r) + r;
  const double betaFixed = inputs.normX * fixedTerms * inputs.normU;
  const double betaUpdated = inputs.normX * (fixedTerms + inputs.normX * rootM + r * rootM) * inputs.normU;
  const double confidence = confidenceFactor(inputs);
  const auto bound = [&](double beta) {
    return inputs.risk + beta + (2 * inputs.items * beta + inputs.maxLoss) * confidence;
  };
  return {betaFixed, betaUpdated, bound(betaFixed), bound(betaUpdated)};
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
