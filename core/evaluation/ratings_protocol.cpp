#include <algorithm>
#include <cmath>
#include <utility>

#include "core/evaluation/protocols.h"
#include "core/evaluation/subsets.h"

namespace asnmf {
namespace {

struct SubsetLoss {
  double sum = 0;
  std::int64_t ratings = 0;
  Index users = 0;
  Index lastUser = -1;

  void add(Index user, double loss) {
    sum += loss;
    ++ratings;
    users += std::exchange(lastUser, user) != user ? 1 : 0;
  }
};

// An error is a mean over all test ratings, as other toolkits report it, so it includes the users without
// training data, who get the fallback.
Score errorScore(const MetricInfo& metric, const Split& split, const std::vector<ScoreRequest>& predictions,
                 const SubsetLimits& limits, const std::vector<Subset>& subsetOfItem) {
  const auto ratings = static_cast<double>(split.test.entries());
  std::vector<double> sums(split.test.rows());
  std::array<SubsetLoss, kSubsets> subsets;
  double mean = 0;
  for (const auto& [user, items, predicted] : predictions) {
    const SparseRow tested = split.test.row(user);
    SubsetLoss& quarter = subsets[static_cast<int>(limits.ofUser(split, user))];
    for (Index j = 0; j < tested.size(); ++j) {
      const double loss = metric.ofError(static_cast<double>(predicted[j]) - tested.values[j]);
      sums[user] += loss;
      quarter.add(user, loss);
      subsets[static_cast<int>(subsetOfItem[items[j]])].add(user, loss);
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
  for (const SubsetLoss& subset : subsets)
    score.bySubset.push_back({errorOf(subset.sum / std::max<double>(1, subset.ratings)), subset.users});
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
  for (const ScoreRequest& predicted : predictions) {
    if (std::ranges::any_of(predicted.scores, [](float score) { return std::isnan(score); })) return {};
  }

  const SubsetLimits limits = SubsetLimits::of(split, raters);
  std::vector<Subset> subsetOfItem(split.train.items());
  for (Index item = 0; item < split.train.items(); ++item) subsetOfItem[item] = limits.ofItem(split, item);
  Scores scores;
  for (const Metric metric : metricsOf(Protocol::Ratings))
    scores[{Protocol::Ratings, metric, 0}] =
        errorScore(infoOf(metric), split, predictions, limits, subsetOfItem);
  return scores;
}

}  // namespace asnmf
