#pragma once

#include <span>

#include "core/bounds/betting.h"
#include "core/evaluation/metrics.h"
#include "core/tuning/tuning.h"

namespace asnmf {

struct LossSample {
  Index count = 0;
  double mean = 0;
  double variance = 0;  // With count − 1 in the denominator; 0 for one loss.

  bool operator==(const LossSample&) const = default;
};

// `losses` is not empty.
LossSample summariseLosses(std::span<const double> losses);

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

// An upper bound on a fit's expected loss, when the held-out losses are independent draws within
// [0, ceiling], and the ceiling and the training losses were fixed without them.
struct LossCertificate {
  double ceiling = 0;
  LossSample training;     // They size the bet.
  UnitHistogram headroom;  // 1 − loss / ceiling, of the held-out items.

  static LossCertificate of(double ceiling, std::span<const double> training,
                            std::span<const double> heldOut);

  // min(0.99, (M − mean) √(2 ln(1/δ) / (k · variance))), which is best if the k held-out losses are like the
  // training ones.
  double bet(double delta) const;
  // It holds with probability 1 − δ.
  double at(double delta) const;

  bool operator==(const LossCertificate&) const = default;
};

// What asnmf 1.1 and earlier gave in its place: empirical Bernstein (Maurer and Pontil 2009), capped at the
// ceiling.
//
//     mean + √(2s² ln(2/δ) / k) + 7M ln(2/δ) / (3(k − 1))
double bernsteinBound(const LossSample& sample, double ceiling, double delta);

// Whether each user has a value of their own in it, within [0, 1].
bool isCertifiable(Metric metric);
// The users' values in each measure that is.
std::map<Measure, UnitHistogram> histogramsOf(const Scores& scores);
// A lower bound on the expected metric of a new user that holds with probability 1 − δ, when the scored users
// are independent draws and neither the model nor the candidates depend on them.
double certifiedAccuracy(const UnitHistogram& users, double delta);

}  // namespace asnmf
