#pragma once

#include "core/data/training_data.h"
#include "core/models/model.h"

namespace asnmf {

inline constexpr double kDefaultDelta = 0.05;

// The symbols of Theorems 3 to 6. A sample is one column of X, that is, one item.
struct BoundInputs {
  double normX = 0;    // R, the largest column norm.
  int rank = 0;        // r
  double normU = 0;    // ‖U‖, the Frobenius norm with each non-zero column scaled to length 1.
  double users = 0;    // m
  double items = 0;    // n
  double maxLoss = 0;  // M
  double risk = 0;     // The mean loss of the training columns.
  double delta = kDefaultDelta;

  bool operator==(const BoundInputs&) const = default;
};

struct Bounds {
  double betaFixed;     // Theorem 3
  double betaUpdated;   // Theorem 5
  double boundFixed;    // Theorem 4
  double boundUpdated;  // Theorem 6
};

Bounds paperBounds(const BoundInputs& inputs);

// R², where each row is a sample.
double largestSquaredRowNorm(const SparseMatrix& matrix);

// The inputs as measured on an AS-NMF fit of `data`.
BoundInputs measureBoundInputs(const TrainingData& data, const Factors& fit, const Progress& progress = {});

// Values that the user has put in place of the measured ones.
struct WhatIf {
  std::optional<double> normX;  // Brings M = R² with it.
  std::optional<double> normU;
  double delta = kDefaultDelta;  // A choice rather than a measurement, so it is no departure from the data.

  bool departsFromData() const { return normX || normU; }
  BoundInputs appliedTo(BoundInputs measured) const;

  bool operator==(const WhatIf&) const = default;
};

// An estimate for another rank until that is trained: ‖U‖ is √r unless a factor dies.
BoundInputs rescaledToRank(BoundInputs inputs, int fromRank, int toRank);

}  // namespace asnmf
