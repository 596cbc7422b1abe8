#include "core/tuning/tuning.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/statistics.h"
#include "core/tuning/search_space.h"

namespace asnmf {
namespace {

// Settings are explored at no more than this rank, where a fit is cheap. Only the best go on to a higher one.
constexpr int kExploringRank = 256;
// A quick check makes at most this many fits.
constexpr int kCheckBudget = 8;

// A pattern search: along each axis in turn it keeps stepping while the score improves, so a direction costs
// one fit once it stops paying. The step is halved after each pass.
class PatternSearch {
 public:
  using Point = SearchSpace::Point;

  PatternSearch(const ModelRequest& request, const TrainingData& training, const Split& validation,
                const Progress& progress)
      : request_(request),
        model_(modelNamed(request.model)),
        space_(request, training),
        validation_(validation),
        progress_(progress),
        measure_(request.tuning.target.value_or(validationMeasure(training.task))),
        budget_(request.tune || request.rank == kAutoRank ? request.tuning.budget : kCheckBudget),
        stages_(static_cast<std::size_t>(std::min(2e9, usableMemory() / 8))) {}

  Choice run() {
    const std::vector<int>& ranks = space_.ranks();
    limit_ = budget_;
    const int firstRank = std::ranges::min(ranks, {}, [](int rank) { return std::abs(rank - kFirstRank); });
    best_ = scoreOf(space_.origin(firstRank)).value();
    tryEveryLastStage();
    // The rank comes first: settings that suit too low a rank do not suit the right one.
    climbRanks();
    tryRanksBelow(firstRank);

    if (!request_.tune) {
      searchSettings(kCheckStep, kCheckStep);
    } else if (ranks.size() == 1 && best_.point.rank <= kExploringRank) {
      searchSettings(1, kFinestStep);
    } else {
      exploreThenRefine();
    }

    trials_[best_.trial].chosen = true;
    Resolution resolution{
        best_.point.rank, trials_[best_.trial].settings, {}, measure_, validation_.spec.kind};
    if (trials_.size() > 1) resolution.trials = trials_;
    return {resolution, best_.score};
  }

 private:
  // Steps are powers of 2: these are factors of 2.8 and 1.19.
  static constexpr double kCheckStep = 1.5;
  static constexpr double kFinestStep = 0.25;

  struct Scored {
    Point point;
    std::size_t trial = 0;
    Score score;
  };

  void exploreThenRefine() {
    constexpr int kFewestRefinements = 3;
    limit_ = fits_ + 2 * (budget_ - fits_) / 3;
    const Scored atFullRank = best_;
    if (atFullRank.point.rank > kExploringRank && fits_ < limit_) {
      best_ = scoreOf({kExploringRank, atFullRank.point.positions}).value();
      searchSettings(1, 1);
      const Point explored{atFullRank.point.rank, best_.point.positions};
      best_ = atFullRank;
      limit_ = budget_;
      tryPoint(explored);
    } else {
      searchSettings(1, kFinestStep);
    }

    // With better settings, a higher rank may now pay.
    limit_ = budget_;
    climbRanks();
    // Above the exploring rank, a fit costs its multiple of that rank.
    const int affordable = (budget_ - fits_) * kExploringRank / std::max(kExploringRank, best_.point.rank);
    limit_ = std::min(budget_, fits_ + std::max(kFewestRefinements, affordable));
    searchSettings(0.5, kFinestStep);
  }

  void searchSettings(double firstStep, double lastStep) {
    for (double step = firstStep; step >= lastStep && fits_ < limit_; step /= 2) {
      for (std::size_t axis = 0; axis < space_.axes().size(); ++axis) {
        if (!climb(axis, step)) climb(axis, -step);
      }
    }
  }

  bool climb(std::size_t axis, double step) {
    int gains = 0;
    // After two gains the steps grow, since the default may be far off.
    while (const std::optional<Point> next = space_.moved(best_.point, axis, gains < 2 ? step : 2 * step)) {
      if (!tryPoint(*next)) break;
      ++gains;
    }
    return gains > 0;
  }

  // These cost no fit and depend on each other, so every combination is tried.
  void tryEveryLastStage() {
    std::vector<Point> points{best_.point};
    for (std::size_t axis = 0; axis < space_.axes().size(); ++axis) {
      if (!space_.axes()[axis].isLastStage) continue;
      for (Point point : std::exchange(points, {})) {
        for (qsizetype value = 0; value < space_.axes()[axis].values.size(); ++value) {
          point.positions[axis] = static_cast<double>(value);
          points.push_back(point);
        }
      }
    }
    for (const Point& point : points) tryPoint(point);
    // Without a clear gain over the most cautious combination, which is all but Popular, a check takes that.
    if (request_.tune || points.size() == 1) return;
    const Scored cautious = scoreOf(points.back()).value();
    if (!isSurelyBetter(best_.score, cautious.score, 2)) best_ = cautious;
  }

  // Another rank may need other last stages: a higher one overfits more, which the refit undoes.
  bool tryRank(int rank) {
    const Point point{rank, best_.point.positions};
    if (fits_ >= limit_) return false;
    bool gained = tryPoint(point);
    for (std::size_t axis = 0; axis < space_.axes().size() && !gained; ++axis) {
      const std::optional<Point> stronger = space_.moved(point, axis, 1);
      if (stronger && space_.axes()[axis].isLastStage) gained = tryPoint(*stronger);
    }
    return gained;
  }

  void climbRanks() {
    for (const int rank : space_.ranks()) {
      if (rank > best_.point.rank && !tryRank(rank)) break;
    }
  }

  // With a small catalogue a middling rank overfits most, so a gain above it says nothing about those below.
  // Every second one is tried, and then the neighbours of a winner.
  void tryRanksBelow(int first) {
    const std::vector<int>& ranks = space_.ranks();
    const auto positionOf = [&](int rank) { return std::ranges::find(ranks, rank) - ranks.begin(); };
    for (auto position = positionOf(first) - 2; position >= 0; position -= 2) tryRank(ranks[position]);
    const auto best = positionOf(best_.point.rank);
    if (best_.point.rank <= first && best > 0 && tryRank(ranks[best - 1])) return;
    if (best_.point.rank < first) tryRank(ranks[best + 1]);
  }

  // True when it is the new best.
  bool tryPoint(const Point& point) {
    const std::optional<Scored> tried = scoreOf(point);
    if (!tried || !isWorthTaking(*tried)) return false;
    best_ = *tried;
    return true;
  }

  bool isWorthTaking(const Scored& tried) const {
    if (tried.point.rank > best_.point.rank) {
      // A higher rank costs time in every use, so neither noise nor a trifle may win it.
      const double leastGain = tried.point.rank > kExploringRank ? 0.01 : 0.002;
      return isSurelyBetter(tried.score, best_.score, 0.5) &&
             std::abs(tried.score.value - best_.score.value) > leastGain * best_.score.value;
    }
    if (tried.point.rank < best_.point.rank) return isSurelyBetter(tried.score, best_.score, 0);
    // A quick check leaves the defaults only for a gain of more than its standard error.
    return isSurelyBetter(tried.score, best_.score, 0) &&
           (request_.tune || isSurelyBetter(tried.score, scores_.front(), 1));
  }

  // Nothing when it would take a fit beyond the limit.
  std::optional<Scored> scoreOf(const Point& point) {
    const Settings settings = space_.settingsAt(point);
    for (std::size_t trial = 0; trial < trials_.size(); ++trial) {
      if (trials_[trial].rank == point.rank && trials_[trial].settings == settings)
        return Scored{point, trial, scores_[trial]};
    }
    Settings ofFit = settings;
    for (const SearchAxis& axis : space_.axes()) {
      if (axis.isLastStage) ofFit.remove(axis.setting);
    }
    const std::pair fit(point.rank, ofFit);
    if (std::ranges::find(fitted_, fit) == fitted_.end()) {
      if (fits_ >= limit_) return std::nullopt;
      fitted_.push_back(fit);
      ++fits_;
    }

    QString activity = (request_.tune ? "Tuning " : "Validating ") + model_.identity().label;
    if (space_.ranks().size() > 1) activity += QString(" with rank %1").arg(point.rank);
    progress_.report(activity, fits_ - 1, budget_);
    const FitOptions options{
        std::max(1, point.rank), static_cast<std::uint64_t>(request_.seed), settings, {}, &stages_};
    const FittedPtr model = model_.train(validation_.train, options, progress_.silent());
    const Score& score =
        scores_.emplace_back(validationScore(validation_, *model, measure_, progress_.silent()));
    trials_.push_back({point.rank, settings, score.value});
    return Scored{point, trials_.size() - 1, score};
  }

  bool isSurelyBetter(const Score& score, const Score& than, double standardErrors) const {
    return isBetter(measure_.metric, score.value, than.value) &&
           std::abs(score.value - than.value) >
               standardErrors * standardError(pairedDifferences(score.byUser, than.byUser));
  }

  const ModelRequest& request_;
  const Model& model_;
  const SearchSpace space_;
  const Split& validation_;
  const Progress& progress_;
  const Measure measure_;
  const int budget_;
  Cache stages_;

  int fits_ = 0;
  int limit_ = 0;  // Of `fits_`, for the present phase.
  std::vector<std::pair<int, Settings>> fitted_;
  std::vector<Trial> trials_;
  std::vector<Score> scores_;  // Of the trials.
  Scored best_;
};

}  // namespace

bool needsSearch(const ModelRequest& request, const TrainingData& training) {
  return request.rank == kAutoRank || !SearchSpace(request, training).axes().empty();
}

Choice chooseSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                      const Progress& progress) {
  return PatternSearch(request, training, validation, progress).run();
}

int requireMemory(const Model& model, Index users, Index items, std::int64_t pairs,
                  const FitOptions& options) {
  const double usable = usableMemory();
  const double needed = model.bytesNeeded(users, items, pairs, options);
  if (needed > usable) {
    const bool hasRank = model.identity().usesRank;
    throw Error(QString("%1%2 would need %3 of memory, and %4 can be spared. %5")
                    .arg(model.identity().label, hasRank ? " at rank " + formatCount(options.rank) : "",
                         formatBytes(needed), formatBytes(usable),
                         hasRank ? "Choose a lower rank." : "Change its settings, or leave it out."));
  }
  return static_cast<int>(std::min(usable / std::max(needed, 1.0), 1024.0));
}

}  // namespace asnmf
