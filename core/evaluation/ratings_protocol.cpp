#include <cmath>

#include "core/evaluation/protocols.h"

namespace asnmf {
namespace {

struct UserErrors {
  Index user;
  Index ratings;
  double squared = 0;
  double absolute = 0;
};

}  // namespace

// Both errors are means over all test ratings, as other toolkits report them, so they include the users
// without training data, who get the fallback.
Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress) {
  const auto ratings = static_cast<double>(split.test.entries());
  std::vector<UserErrors> errors;
  double meanSquared = 0;
  double meanAbsolute = 0;
  std::vector<ScoreRequest> requests;
  for (Index user = 0; user < split.test.rows(); ++user) {
    const std::span<const Index> items = split.test.row(user).indices;
    if (!items.empty()) requests.push_back({user, {items.begin(), items.end()}});
  }
  scorer.score(requests, progress);
  for (const auto& [user, items, predicted] : requests) {
    const SparseRow tested = split.test.row(user);
    UserErrors sums{user, tested.size()};
    for (Index j = 0; j < tested.size(); ++j) {
      const double error = static_cast<double>(predicted[j]) - tested.values[j];
      sums.squared += error * error;
      sums.absolute += std::abs(error);
    }
    if (std::isnan(sums.squared)) return {};
    meanSquared += sums.squared / ratings;
    meanAbsolute += sums.absolute / ratings;
    errors.push_back(sums);
  }

  // A user's own RMSE would weigh one rating like a hundred, and a test on it can favour the model whose
  // reported error is worse. Each user gets the first-order expansion of the reported error instead.
  const auto users = static_cast<Index>(errors.size());
  Score rmse{std::sqrt(meanSquared), users, std::vector<float>(split.test.rows(), NAN)};
  Score mae{meanAbsolute, users, rmse.byUser};
  const double slope = rmse.value > 0 ? 0.5 / rmse.value : 0;
  for (const auto& [user, count, squared, absolute] : errors) {
    rmse.byUser[user] =
        static_cast<float>(rmse.value + slope * (squared - count * meanSquared) * users / ratings);
    mae.byUser[user] = static_cast<float>(mae.value + (absolute - count * meanAbsolute) * users / ratings);
  }
  return {{{Protocol::Ratings, Metric::Rmse, 0}, rmse}, {{Protocol::Ratings, Metric::Mae, 0}, mae}};
}

}  // namespace asnmf
