#include "core/evaluation/statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <cmath>

#include "core/kernels/dense.h"

namespace asnmf {
namespace {

boost::math::students_t distributionFor(const std::vector<double>& values) {
  return {static_cast<double>(values.size() - 1)};
}

}  // namespace

double standardError(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  return std::sqrt(squaredDeviations(values) / (std::ssize(values) - 1) / std::ssize(values));
}

std::vector<double> pairedDifferences(const std::vector<float>& first, const std::vector<float>& second) {
  std::vector<double> differences;
  for (std::size_t user = 0; user < first.size(); ++user) {
    const double difference = static_cast<double>(first[user]) - second[user];
    if (!std::isnan(difference)) differences.push_back(difference);
  }
  return differences;
}

Estimate estimateMean(const std::vector<double>& values) {
  Estimate estimate{average(values), std::nullopt, static_cast<int>(values.size())};
  if (values.size() > 1) {
    estimate.margin = quantile(distributionFor(values), 0.975) * standardError(values);
  }
  return estimate;
}

Estimate estimateOverRepeats(const std::vector<SubsetScore>& repeats, bool shareTestPart) {
  std::vector<double> values;
  values.reserve(repeats.size());
  for (const SubsetScore& repeat : repeats) values.push_back(repeat.value);
  Estimate estimate = estimateMean(values);
  if (!shareTestPart) return estimate;

  // Two variances add. Repeats average that of the seeds away, but not that of the users, whom they share.
  const double ofSeeds = std::pow(standardError(values), 2);
  double ofUsers = 0;
  for (const SubsetScore& repeat : repeats) {
    if (!repeat.standardError) return {estimate.mean, std::nullopt, estimate.count};
    ofUsers += std::pow(*repeat.standardError, 2) / estimate.count;
  }
  const double variance = ofSeeds + ofUsers;
  if (variance == 0) return {estimate.mean, 0.0, estimate.count};
  // Welch and Satterthwaite's degrees of freedom.
  const double freedom = 1 / (std::pow(ofSeeds / variance, 2) / std::max(1, estimate.count - 1) +
                              std::pow(ofUsers / variance, 2) / std::max(1, repeats.front().usersScored - 1));
  estimate.margin = quantile(boost::math::students_t(freedom), 0.975) * std::sqrt(variance);
  return estimate;
}

SubsetScore UserMean::score() const {
  if (users_ == 0) return {};
  const double mean = sums_ / counts_;
  if (users_ == 1) return {mean, 1};
  // Σ (sum − mean · count)²
  const double squares = std::max(0.0, squaredSums_ - 2 * mean * products_ + mean * mean * squaredCounts_);
  return {mean, users_, std::sqrt(squares * users_ / (users_ - 1)) / counts_};
}

double pairedTTest(const std::vector<double>& differences) {
  if (differences.size() < 2) return 1;
  const double mean = average(differences);
  const double error = standardError(differences);
  if (error == 0) return mean == 0 ? 1 : 0;
  return 2 * cdf(distributionFor(differences), -std::abs(mean) / error);
}

std::vector<double> holmAdjusted(const std::vector<double>& pValues) {
  std::vector<Index> order = indicesBelow(static_cast<Index>(pValues.size()));
  std::ranges::sort(order, {}, [&](Index index) { return pValues[index]; });
  std::vector<double> adjusted(pValues.size());
  double largest = 0;
  auto remaining = static_cast<double>(pValues.size());
  for (const Index index : order) {
    largest = std::max(largest, pValues[index] * remaining--);
    adjusted[index] = std::min(1.0, largest);
  }
  return adjusted;
}

}  // namespace asnmf
