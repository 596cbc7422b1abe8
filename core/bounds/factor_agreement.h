#pragma once

#include "core/base/progress.h"
#include "core/kernels/matrix.h"

namespace asnmf {

// For each column of a square matrix a row of its own, so that the sum of these entries is largest.
std::vector<int> bestMatching(const std::vector<std::vector<double>>& gains, const Progress& progress = {});
// That sum.
double bestMatchingSum(const std::vector<std::vector<double>>& gains, const Progress& progress = {});

// The columns that are not all zero.
int countLiveFactors(const Matrix& factors);

// How alike two sets of non-negative factors of one shape are, whatever their order and scale: the mean
// cosine of their columns after the best one-to-one matching. A live column without a live partner counts as
// 0.
double factorAgreement(const Matrix& first, const Matrix& second, const Progress& progress = {});

}  // namespace asnmf
