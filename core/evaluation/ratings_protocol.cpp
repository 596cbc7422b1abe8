#include <array>
#include <cmath>

#include "core/evaluation/protocols.h"
#include "core/evaluation/statistics.h"
#include "core/evaluation/subsets.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

// From a mean loss to the metric. A root scales the standard error by its slope.
SubsetScore errorOf(const MetricInfo& metric, SubsetScore loss) {
  if (!metric.takesRoot) return loss;
  loss.value = std::sqrt(loss.value);
  if (loss.standardError && loss.value > 0) *loss.standardError /= 2 * loss.value;
  return loss;
}

// An error is a mean over all test ratings, as other toolkits report it, so it includes the users without
// training data, who get the fallback.
Score errorScore(const MetricInfo& metric, const Split& split, const std::vector<ScoreRequest>& predictions,
                 const SubsetLimits& limits) {
  const auto ratings = static_cast<double>(split.test.entries());
  std::vector<double> sums(split.test.rows());
  UserMean all;
  std::array<UserMean, kSubsets> subsets;
  double mean = 0;
  for (const auto& [user, items, predicted] : predictions) {
    const SparseRow tested = split.test.row(user);
    const auto quarter = static_cast<int>(limits.ofUser(split, user));
    std::array<double, kSubsets> losses{};
    std::array<Index, kSubsets> counts{};
    for (Index j = 0; j < tested.size(); ++j) {
      const double loss = metric.ofError(static_cast<double>(predicted[j]) - tested.values[j]);
      for (const int subset : {quarter, static_cast<int>(limits.ofItem(split, items[j]))}) {
        losses[subset] += loss;
        ++counts[subset];
      }
    }
    for (int subset = 0; subset < kSubsets; ++subset) {
      if (counts[subset] > 0) subsets[subset].add(losses[subset], counts[subset]);
    }
    sums[user] = losses[quarter];
    all.add(sums[user], tested.size());
    mean += sums[user] / ratings;
  }

  Score score = Score::from(errorOf(metric, {mean, all.score().usersScored, all.score().standardError}));
  for (const UserMean& subset : subsets) score.bySubset.push_back(errorOf(metric, subset.score()));
  score.ownErrors = score.byUser = std::vector<float>(split.test.rows(), NAN);
  // A user's own RMSE would weigh one rating like a hundred, and a test on it can favour the model whose
  // reported error is worse. Each user gets the first-order expansion of the reported error instead.
  const double slope = !metric.takesRoot ? 1 : score.value > 0 ? 0.5 / score.value : 0;
  for (const auto& [user, items, predicted] : predictions) {
    const auto count = static_cast<double>(items.size());
    score.ownErrors[user] = static_cast<float>(errorOf(metric, {sums[user] / count}).value);
    score.byUser[user] =
        static_cast<float>(score.value + slope * (sums[user] - count * mean) * score.usersScored / ratings);
  }
  return score;
}

}  // namespace

Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress) {
  const std::vector<Index> raters = occupiedRows(split.test);
  std::vector<ScoreRequest> predictions;
  for (const Index user : raters) {
    const std::span<const Index> items = split.test.row(user).indices;
    predictions.push_back({user, {items.begin(), items.end()}});
  }
  scorer.score(predictions, progress);

  const SubsetLimits limits = SubsetLimits::of(split, raters);
  Scores scores;
  for (const Metric metric : metricsOf(Protocol::Ratings)) {
    const Score& score = scores[{Protocol::Ratings, metric, 0}] =
        errorScore(infoOf(metric), split, predictions, limits);
    if (std::isnan(score.value)) return {};
  }
  return scores;
}

}  // namespace asnmf
