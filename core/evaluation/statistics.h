#pragma once

#include <optional>
#include <vector>

#include "core/evaluation/metrics.h"

namespace asnmf {

inline constexpr double kSignificanceLevel = 0.05;

struct Estimate {
  double mean = 0;
  std::optional<double> margin;  // Half the 95% Student t interval, where there is one.
  int count = 0;
};

// `values` is not empty.
Estimate estimateMean(const std::vector<double>& values);

// The mean of a study's repeats. Where each has a test part of its own, the interval is over the repeats.
// Where they share one, it is over its users and the repeats' seeds, and needs every standard error.
Estimate estimateOverRepeats(const std::vector<SubsetScore>& repeats, bool shareTestPart);

// A mean over users. Each adds the sum of some values and their count, and is sampled as a whole.
class UserMean {
 public:
  void add(double sum, double count = 1) {
    ++users_;
    sums_ += sum;
    counts_ += count;
    squaredSums_ += sum * sum;
    products_ += sum * count;
    squaredCounts_ += count * count;
  }
  SubsetScore score() const;

 private:
  Index users_ = 0;
  double sums_ = 0;
  double counts_ = 0;
  double squaredSums_ = 0;
  double products_ = 0;
  double squaredCounts_ = 0;
};

// Of the mean; 0 for fewer than two values.
double standardError(const std::vector<double>& values);

// first − second for each user who has a value in both; NaN stands for none.
std::vector<double> pairedDifferences(const std::vector<float>& first, const std::vector<float>& second);

// The two-sided p-value of a paired t test. It is 1 when the differences carry no evidence.
double pairedTTest(const std::vector<double>& differences);

// Holm's step-down correction, in the order given.
std::vector<double> holmAdjusted(const std::vector<double>& pValues);

}  // namespace asnmf
