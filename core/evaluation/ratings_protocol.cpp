#include <cmath>

#include "core/evaluation/protocols.h"

namespace asnmf {

// Both errors are means over all test ratings, as other toolkits report them, so they include the users
// without training data, who get the fallback.
Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress) {
  Score squared{.usersScored = split.test.nonEmptyRows(),
                .byUser = std::vector<float>(split.test.rows(), NAN)};
  Score absolute = squared;
  std::vector<float> predicted;
  for (Index user = 0; user < split.test.rows(); ++user) {
    progress.check();
    const SparseRow tested = split.test.row(user);
    if (tested.empty()) continue;
    predicted.resize(tested.size());
    scorer.score(user, tested.indices, predicted);
    double squares = 0;
    double distances = 0;
    for (Index j = 0; j < tested.size(); ++j) {
      const double error = static_cast<double>(predicted[j]) - tested.values[j];
      squares += error * error;
      distances += std::abs(error);
    }
    if (std::isnan(squares)) return {};
    squared.value += squares;
    absolute.value += distances;
    squared.byUser[user] = static_cast<float>(std::sqrt(squares / tested.size()));
    absolute.byUser[user] = static_cast<float>(distances / tested.size());
  }
  squared.value = std::sqrt(squared.value / split.test.entries());
  absolute.value /= split.test.entries();
  return {{{Protocol::Ratings, Metric::Rmse, 0}, squared}, {{Protocol::Ratings, Metric::Mae, 0}, absolute}};
}

}  // namespace asnmf
