#include <cmath>
#include <utility>

#include "core/kernels/dense.h"
#include "core/models/timeline.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

// The same scores for everyone.
class Popular : public FactorModel {
 public:
  using FactorModel::FactorModel;

  double bytesNeeded(Index users, Index items, std::int64_t /*pairs*/,
                     const FitOptions& /*options*/) const override {
    return factorBytes(users, items, 1);
  }

 protected:
  Factors fitResolved(const TrainingData& data, const FitOptions& /*options*/,
                      const Progress& progress) const override {
    progress.report("Training " + identity().label);
    return {rowsOf(IdKind::User, data.task, data.byUser), rowsOf(IdKind::Item, data.task, data.byItem)};
  }

 private:
  Matrix foldIn(const TrainingData& data, const Factors& /*fit*/, IdKind newcomers, const SparseMatrix& known,
                const Progress& /*progress*/) const override {
    return rowsOf(newcomers, data.task, known);
  }

  // A user is 1, and an item is its score.
  static Matrix rowsOf(IdKind kind, Task task, const SparseMatrix& known) {
    Matrix rows(known.rows(), 1);
    for (Index row = 0; row < known.rows(); ++row) {
      const SparseRow pairs = known.row(row);
      rows(row, 0) = static_cast<float>(kind == IdKind::User    ? 1
                                        : task == Task::Ranking ? pairs.size()
                                                                : average(pairs.values));
    }
    return rows;
  }
};

class Trending : public Popular {
 public:
  Trending()
      : Popular(
            {.name = "trending",
             .label = "Trending",
             .gist = "Gives everyone the same list: what has been popular lately.",
             .description =
                 "The same scores for everyone: each item's events, of which recent ones count most.",
             .colour = "#5B7A1E",
             .tasks = {Task::Ranking},
             .usesRank = false,
             .relatesItems = false,
             .needs = Needs::Times},
            {realSetting("half-life", "Half-life",
                         "An event's weight halves each time that this share of all events has followed it. "
                         "The default comes from a quick check on validation data.",
                         0.001, 10)},
            {{.setting = "half-life", .isChecked = true}}) {}

  double bytesNeeded(Index users, Index items, std::int64_t pairs, const FitOptions& options) const override {
    return Popular::bytesNeeded(users, items, pairs, options) + Timeline::kBytesAnEvent * pairs;
  }

 private:
  Settings defaults(const TrainingData& /*data*/, int /*rank*/, const Settings& /*chosen*/) const override {
    return {{"half-life", 0.03}};
  }

  Factors fitResolved(const TrainingData& data, const FitOptions& options,
                      const Progress& progress) const override {
    Factors fit = Popular::fitResolved(data, options, progress);
    const Timeline timeline(data, progress);
    std::vector<Index> latestFirst = indicesBelow(timeline.visits.rows());
    std::ranges::stable_sort(latestFirst, std::greater(),
                             [&](Index visit) { return timeline.moments[visit]; });
    const double halfLife = numberIn(options.settings, "half-life") * timeline.visits.entries();
    std::vector<double> sums(data.items());
    double weight = 1;
    std::int64_t passed = 0;
    Timeline::Moment now;
    for (const Index visit : latestFirst) {
      // An event's age is the number of later ones, so those of one moment weigh the same.
      if (std::exchange(now, timeline.moments[visit]) != timeline.moments[visit])
        weight = std::exp2(-static_cast<double>(passed) / halfLife);
      for (const Index item : timeline.visits.row(visit).indices) sums[item] += weight;
      passed += timeline.visits.row(visit).size();
    }
    for (Index item = 0; item < data.items(); ++item) fit.items(item, 0) = static_cast<float>(sums[item]);
    return fit;
  }
};

}  // namespace

const Model& popularModel() {
  static const Popular model(
      {.name = kPopularModel,
       .label = "Popular",
       .gist = "Gives everyone the same list: what most people chose, or rated best. Any useful model should "
               "beat it.",
       .description = "The same scores for everyone: each item's training count, or its mean rating.",
       .colour = "#999999",
       .usesRank = false,
       .relatesItems = false},
      {});
  return model;
}

const Model& trendingModel() {
  static const Trending model;
  return model;
}

}  // namespace asnmf
