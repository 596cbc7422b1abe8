#include <algorithm>
#include <cmath>

#include "core/evaluation/protocols.h"
#include "core/evaluation/subsets.h"

namespace asnmf {
namespace {

// How the test ratings fall into the subsets, which is the same for every metric.
struct RatingSubsets {
  RatingSubsets(const Split& split, const std::vector<Index>& raters)
      : limits(SubsetLimits::of(split, raters)), ofItem(split.train.items()) {
    for (Index item = 0; item < split.train.items(); ++item)
      ofItem[item] = static_cast<std::uint8_t>(limits.ofItem(split, item));
    for (const Index user : raters) {
      const SparseRow tested = split.test.row(user);
      std::array<Index, kSubsets> own{};
      own[static_cast<int>(limits.ofUser(split, user))] = tested.size();
      for (const Index item : tested.indices) ++own[ofItem[item]];
      for (int subset = 0; subset < kSubsets; ++subset) {
        ratings[subset] += own[subset];
        users[subset] += own[subset] > 0 ? 1 : 0;
      }
    }
  }

  SubsetLimits limits;
  std::vector<std::uint8_t> ofItem;
  std::array<std::int64_t, kSubsets> ratings{};
  std::array<Index, kSubsets> users{};
};

// An error is a mean over all test ratings, as other toolkits report it, so it includes the users without
// training data, who get the fallback.
Score errorScore(const MetricInfo& metric, const Split& split, const std::vector<ScoreRequest>& predictions,
                 const RatingSubsets& subsets) {
  const auto ratings = static_cast<double>(split.test.entries());
  std::vector<double> sums(split.test.rows());
  std::array<double, kSubsets> subsetSums{};
  double mean = 0;
  for (const auto& [user, items, predicted] : predictions) {
    const SparseRow tested = split.test.row(user);
    double& quarterSum = subsetSums[static_cast<int>(subsets.limits.ofUser(split, user))];
    for (Index j = 0; j < tested.size(); ++j) {
      const double loss = metric.ofError(static_cast<double>(predicted[j]) - tested.values[j]);
      sums[user] += loss;
      quarterSum += loss;
      subsetSums[subsets.ofItem[items[j]]] += loss;
    }
    mean += sums[user] / ratings;
  }

  const auto errorOf = [&](double meanLoss) { return metric.takesRoot ? std::sqrt(meanLoss) : meanLoss; };
  const auto users = static_cast<Index>(predictions.size());
  Score score{errorOf(mean), users, std::vector<float>(split.test.rows(), NAN)};
  score.ownErrors = score.byUser;
  // A user's own RMSE would weigh one rating like a hundred, and a test on it can favour the model whose
  // reported error is worse. Each user gets the first-order expansion of the reported error instead.
  const double slope = !metric.takesRoot ? 1 : score.value > 0 ? 0.5 / score.value : 0;
  for (const auto& [user, items, predicted] : predictions) {
    const auto count = static_cast<double>(items.size());
    score.ownErrors[user] = static_cast<float>(errorOf(sums[user] / count));
    score.byUser[user] =
        static_cast<float>(score.value + slope * (sums[user] - count * mean) * users / ratings);
  }
  for (int subset = 0; subset < kSubsets; ++subset)
    score.bySubset.push_back(
        {errorOf(subsetSums[subset] / std::max<double>(1, subsets.ratings[subset])), subsets.users[subset]});
  return score;
}

}  // namespace

Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress) {
  const std::vector<Index> raters = testedUsers(split);
  std::vector<ScoreRequest> predictions;
  for (const Index user : raters) {
    const std::span<const Index> items = split.test.row(user).indices;
    predictions.push_back({user, {items.begin(), items.end()}});
  }
  scorer.score(predictions, progress);

  const RatingSubsets subsets(split, raters);
  Scores scores;
  for (const Metric metric : metricsOf(Protocol::Ratings)) {
    const Score& score = scores[{Protocol::Ratings, metric, 0}] =
        errorScore(infoOf(metric), split, predictions, subsets);
    if (std::isnan(score.value)) return {};
  }
  return scores;
}

}  // namespace asnmf
