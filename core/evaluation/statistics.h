#pragma once

#include <optional>
#include <vector>

namespace asnmf {

inline constexpr double kSignificanceLevel = 0.05;

struct Estimate {
  double mean = 0;
  std::optional<double> margin;  // Half the 95% Student t interval; one value has none.
  int count = 0;
};

// `values` is not empty.
Estimate estimateMean(const std::vector<double>& values);

// Of the mean; 0 for fewer than two values.
double standardError(const std::vector<double>& values);

// first − second for each user who has a value in both; NaN stands for none.
std::vector<double> pairedDifferences(const std::vector<float>& first, const std::vector<float>& second);

// The two-sided p-value of a paired t test. It is 1 when the differences carry no evidence.
double pairedTTest(const std::vector<double>& differences);

// Holm's step-down correction, in the order given.
std::vector<double> holmAdjusted(const std::vector<double>& pValues);

}  // namespace asnmf
