#pragma once

#include "core/models/fitted_model.h"
#include "core/tuning/tuning.h"

namespace asnmf {

// M_U, which no column's loss L(x) can exceed. L(x) is a minimum over v ≥ 0, so any one v bounds it. With
// g = Uv, and observed values within `values`,
//
//     M_U = Σ_a max((low − g_a)², (high − g_a)², w g_a²)
//
// over every user. v is the non-negative least-squares fit of the constant that makes a term smallest. The
// argument uses nothing about how U was trained. `values` is shifted like TrainingData::byItem, and is [1, 1]
// for ranking.
struct LossCeiling {
  double value = 0;
  std::vector<double> coefficients;  // v
};

LossCeiling lossCeiling(const Factors& fit, Range values);

}  // namespace asnmf
