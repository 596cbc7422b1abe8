#pragma once

#include <span>

#include "core/stability/stability_results.h"

namespace asnmf {

// `losses` is not empty.
LossSample summariseLosses(std::span<const double> losses);

// An upper bound on the expected loss that holds with probability 1 − δ, when the sample is of independent
// draws within [0, ceiling] and the ceiling was fixed without them. Empirical Bernstein (Maurer and Pontil
// 2009), capped at the ceiling:
//
//     mean + √(2s² ln(2/δ) / k) + 7M ln(2/δ) / (3(k − 1))
double certifiedLoss(const LossSample& sample, double ceiling, double delta);

}  // namespace asnmf
