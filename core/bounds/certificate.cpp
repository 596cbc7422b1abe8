#include "core/bounds/certificate.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/kernels/dense.h"
#include "core/models/sample_loss.h"

namespace asnmf {
namespace {

// A study holds a few histograms of losses, and thousands of metrics.
constexpr int kLossIntervals = 1024;
constexpr int kMetricIntervals = 64;

}  // namespace

LossSample summariseLosses(std::span<const double> losses) {
  const auto count = static_cast<Index>(losses.size());
  return {count, average(losses), squaredDeviations(losses) / std::max(1, count - 1)};
}

LossCeiling lossCeiling(const Factors& fit, Range values) {
  const double weight = numberIn(fit.settings, "weight");
  // 1 / (1 + √w) for ranking, and the middle of the scale for ratings, whose w is 0.
  const double target = (values.low + values.high) / 2 / (1 + std::sqrt(weight));
  const std::vector<Index> users = indicesBelow(fit.users.rows());
  const std::vector<float> constant(users.size(), static_cast<float>(target));

  LossCeiling ceiling{0, sampleLoss(fit, {users, constant}).coefficients};
  for (const Index user : users) {
    const double g = std::inner_product(ceiling.coefficients.begin(), ceiling.coefficients.end(),
                                        fit.users.row(user), 0.0);
    ceiling.value += std::max({std::pow(values.low - g, 2), std::pow(values.high - g, 2), weight * g * g});
  }
  return ceiling;
}

LossCertificate LossCertificate::of(double ceiling, std::span<const double> training,
                                    std::span<const double> heldOut) {
  std::vector<double> headroom;
  for (const double loss : heldOut) headroom.push_back(ceiling > 0 ? 1 - loss / ceiling : 1);
  return {ceiling, summariseLosses(training), UnitHistogram::of(headroom, kLossIntervals)};
}

double LossCertificate::bet(double delta) const {
  const double largest = kMixedBets.front();
  if (training.variance <= 0) return largest;
  const double heldOut =
      std::accumulate(headroom.parts.begin(), headroom.parts.end(), 0.0) / UnitHistogram::kPartsOfAValue;
  const double best =
      (ceiling - training.mean) * std::sqrt(-2 * std::log(delta) / (heldOut * training.variance));
  return std::clamp(best, 0.0, largest);
}

double LossCertificate::at(double delta) const {
  return ceiling * (1 - lowerBoundByBetting(headroom.sample(), std::array{bet(delta)}, delta));
}

double bernsteinBound(const LossSample& sample, double ceiling, double delta) {
  if (sample.count < 2) return ceiling;
  const double confidence = std::log(2 / delta);
  return std::min(ceiling, sample.mean + std::sqrt(2 * sample.variance * confidence / sample.count) +
                               7 * ceiling * confidence / (3.0 * (sample.count - 1)));
}

bool isCertifiable(Metric metric) {
  return infoOf(metric).ofList != nullptr;
}

std::map<Measure, UnitHistogram> histogramsOf(const Scores& scores) {
  std::map<Measure, UnitHistogram> histograms;
  for (const auto& [measure, score] : scores) {
    if (!isCertifiable(measure.metric)) continue;
    const std::vector<double> values(score.byUser.begin(), score.byUser.end());
    histograms[measure] = UnitHistogram::of(values, kMetricIntervals);
  }
  return histograms;
}

double certifiedAccuracy(const UnitHistogram& users, double delta) {
  return lowerBoundByBetting(users.sample(), kMixedBets, delta);
}

}  // namespace asnmf
