#include "core/tuning/tuning.h"

#include <deque>

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/statistics.h"
#include "core/models/training.h"
#include "core/tuning/blend_weights.h"
#include "core/tuning/early_stopping.h"
#include "core/tuning/rank_ladder.h"
#include "core/tuning/search_space.h"

namespace asnmf {
namespace {

// A quick check makes at most this many fits.
constexpr int kCheckBudget = 8;

// On a small validation part noise decides between near settings, so up to four more tenths are scored.
std::vector<Split> furtherFolds(const ModelRequest& request, const TrainingData& training,
                                const Split& validation) {
  constexpr int kMostFolds = 5;
  const std::int64_t wantedPairs = request.tune && request.definition().identity().isQuick ? 40'000 : 2'000;
  std::vector<Split> folds;
  if (validation.spec.kind != SplitKind::Random || request.validationPercent > 0) return folds;
  for (int fold = 1; fold < kMostFolds && fold * training.byUser.entries() / 10 < wantedPairs; ++fold) {
    Split split = makeValidationSplit(training, validation.spec.seed, fold);
    split.spec = validation.spec;
    if (!scoredUsers(split).empty()) folds.push_back(std::move(split));
  }
  return folds;
}

Score meanOver(const std::vector<Score>& folds) {
  Score mean{0, 0, folds.front().byUser};
  for (const Score& fold : folds) mean.value += fold.value / static_cast<double>(folds.size());
  for (std::size_t user = 0; user < mean.byUser.size(); ++user) {
    float sum = 0;
    int count = 0;
    for (const Score& fold : folds) {
      if (std::isnan(fold.byUser[user])) continue;
      sum += fold.byUser[user];
      ++count;
    }
    mean.byUser[user] = count > 0 ? sum / static_cast<float>(count) : NAN;
    mean.usersScored += count > 0 ? 1 : 0;
  }
  return mean;
}

struct Outcome {
  Peak peak;  // Only its score, unless the trial stops early.
  double seconds = 0;

  std::size_t bytes() const { return sizeof(*this) + peak.score.byUser.size() * sizeof(float); }
};

// Whether a small item-kNN is ahead of Popular by a fifth and beyond doubt. So large a lead shows on few
// users.
bool showsTastes(Split validation, const Progress& progress) {
  sampleTestUsers(validation, 1000);
  const Measure measure = infoOf(validation.train.task).leading;
  const auto scoreOf = [&](const char* model, const Settings& settings) {
    const FittedPtr fit = modelNamed(model).train(validation.train, {.settings = settings}, progress);
    return validationScore(validation, *fit, measure, progress);
  };
  const Score personal = scoreOf("item-knn", {{"neighbours", 20}});
  const Score popular = scoreOf(kPopularModel, {});
  return personal.value > 1.2 * popular.value && isSurelyBetter(measure, personal, popular, 4);
}

// A pattern search: along each axis in turn it keeps stepping while the score improves, so an unhelpful
// direction costs one fit. The step is halved after each pass.
class PatternSearch {
 public:
  using Point = SearchSpace::Point;

  PatternSearch(const ModelRequest& request, const TrainingData& training, const Split& validation,
                const Progress& progress, TrialMemory memory)
      : request_(request),
        model_(request.definition()),
        space_(request, training),
        validation_(validation),
        progress_(progress),
        memory_(memory),
        measure_(request.tuning.measureFor(training.task)),
        budget_(request.tune || request.rank == kAutoRank ? request.tuning.budget : kCheckBudget),
        folds_(furtherFolds(request, training, validation)) {
    const double bytes = std::min(2e9, usableMemory() / 8) / static_cast<double>(1 + folds_.size());
    for (std::size_t fold = 0; fold <= folds_.size(); ++fold)
      stages_.emplace_back(static_cast<std::size_t>(bytes));
  }

  Choice run() {
    const std::vector<int>& ranks = space_.ranks();
    limit_ = budget_;
    const int firstRank = std::ranges::min(ranks, {}, [](int rank) { return std::abs(rank - kFirstRank); });
    best_ = scoreOf(space_.origin(firstRank)).value();
    tryEveryLastStage();
    // The rank comes first: settings that suit too low a rank do not suit the right one.
    climbRanks();
    tryRanksBelow(firstRank);
    scanOwnRanges();

    if (!request_.tune) {
      searchSettings(kCheckStep, kCheckStep);
    } else if (ranks.size() == 1 && best_.point.rank <= kExploringRank) {
      if (model_.identity().isQuick) tryCoarseGrid();
      searchSettings(1, kFinestStep);
    } else {
      exploreThenRefine();
    }

    const std::vector<CurvePoint> curve = tried_[best_.trial].peak.curve;
    checkAgainstPopular();

    trials_[best_.trial].chosen = true;
    Resolution resolution{best_.point.rank, trials_[best_.trial].settings, {},
                          measure_,         validation_.spec.kind,         static_cast<int>(stages_.size())};
    if (trials_.size() > 1 || !curve.empty()) resolution.trials = trials_;
    resolution.curve = curve;
    return {resolution, best_.score, longestSeconds_};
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

  struct Tried {
    Settings asked;
    Peak peak;
  };

  // A neighbour model's score can have a second peak far from the defaults, at which steps would never
  // arrive.
  void tryCoarseGrid() {
    const std::vector<Point> grid = space_.coarseGrid(best_.point);
    if (2 * std::ssize(grid) > budget_) return;
    for (const Point& point : grid) tryPoint(point);
  }

  // A user's program has no default to step from, so each of its ranges is first tried from end to end.
  void scanOwnRanges() {
    for (std::size_t axis = 0; axis < space_.axes().size() && model_.identity().isCommand; ++axis) {
      const auto last = static_cast<double>(space_.axes()[axis].values.size() - 1);
      for (const double share : {0.25, 0.75, 0.0, 1.0}) {
        Point point = best_.point;
        point.positions[axis] = std::round(share * last);
        tryPoint(point);
      }
    }
  }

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
    // A fit above kExploringRank counts as rank / kExploringRank fits.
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
  }

  // No model stays behind Popular, and being ahead is enough: a small validation part must not cost a study
  // its models. Only where a quick check has picked the best of many last stages, a slight lead may be that
  // luck.
  void checkAgainstPopular() {
    constexpr double kSlightLead = 0.05;
    const std::optional<Point> point = space_.mostCautious(best_.point);
    if (!point) return;
    const Scored cautious = scoreOf(*point).value();
    const bool mayBeLuck =
        !request_.tune && !point->fallsBack &&
        std::abs(best_.score.value - cautious.score.value) <= kSlightLead * cautious.score.value;
    if (!isSurelyBetter(measure_, best_.score, cautious.score, mayBeLuck ? 2 : 0)) best_ = cautious;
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
    if (tried.point.rank > best_.point.rank)
      return isWorthHigherRank(measure_, tried.point.rank, tried.score, best_.score);
    if (tried.point.rank < best_.point.rank) return isSurelyBetter(measure_, tried.score, best_.score, 0);
    // A quick check leaves the defaults only for a gain of more than its standard error.
    return isSurelyBetter(measure_, tried.score, best_.score, 0) &&
           (request_.tune || isSurelyBetter(measure_, tried.score, tried_.front().peak.score, 1));
  }

  // Nothing when it would take a fit beyond the limit.
  std::optional<Scored> scoreOf(const Point& point) {
    const Settings settings = space_.settingsAt(point);
    for (std::size_t trial = 0; trial < trials_.size(); ++trial) {
      if (trials_[trial].rank == point.rank && tried_[trial].asked == settings)
        return Scored{point, trial, tried_[trial].peak.score};
    }
    Settings ofFit = settings;
    ofFit.remove(kFallbackSetting);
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
    const auto validate = [&] { return validated(point.rank, settings); };
    const std::uint64_t key = keyOf(memory_.key, measure_.protocol, measure_.metric, measure_.k,
                                    folds_.size(), point.rank, keyOfSettings(settings), space_.stopsEarly());
    const auto [peak, seconds] =
        memory_.cache != nullptr ? *memory_.cache->obtain(key, validate) : validate();
    longestSeconds_ = std::max(longestSeconds_, seconds);
    tried_.push_back({settings, peak});
    trials_.push_back({point.rank, settings, peak.score.value});
    if (space_.stopsEarly()) {
      trials_.back().settings["iterations"] =
          static_cast<double>((point.fallsBack ? tried_[best_.trial].peak : peak).iterations);
    }
    return Scored{point, trials_.size() - 1, peak.score};
  }

  Outcome validated(int rank, Settings settings) {
    const Stopwatch stopwatch;
    Peak peak;
    std::vector<Score> byFold;
    for (std::size_t fold = 0; fold < stages_.size(); ++fold) {
      const Split& part = fold == 0 ? validation_ : folds_[fold - 1];
      const FitOptions options{
          std::max(1, rank), static_cast<std::uint64_t>(request_.seed), settings, {}, &stages_[fold]};
      requireMemory(model_, part.train.users(), part.train.items(), part.train.byUser.entries(), options);
      if (fold == 0 && space_.stopsEarly() && settings.value(kFallbackSetting) != kPopularModel) {
        peak = trainToPeak(model_, part, options, space_.stopsAfterShare(), measure_, progress_);
        settings["iterations"] = static_cast<double>(peak.iterations);
        byFold.push_back(peak.score);
      } else {
        byFold.push_back(validationScore(part, *model_.train(part.train, options, progress_.silent()),
                                         measure_, progress_.silent()));
      }
    }
    peak.score = meanOver(byFold);
    return {peak, stopwatch.seconds()};
  }

  const ModelRequest& request_;
  const Model& model_;
  const SearchSpace space_;
  const Split& validation_;
  const Progress& progress_;
  const TrialMemory memory_;
  const Measure measure_;
  const int budget_;
  const std::vector<Split> folds_;
  std::deque<Cache> stages_;  // For the validation part, and then for each further fold.

  int fits_ = 0;
  int limit_ = 0;  // Of `fits_`, for the present phase.
  std::vector<std::pair<int, Settings>> fitted_;
  std::vector<Trial> trials_;
  std::vector<Tried> tried_;  // Parallel to trials_.
  Scored best_;
  double longestSeconds_ = 0;
};

}  // namespace

bool isSurelyBetter(const Measure& measure, const Score& score, const Score& than, double standardErrors) {
  return isBetter(measure.metric, score.value, than.value) &&
         std::abs(score.value - than.value) >
             standardErrors * standardError(pairedDifferences(score.byUser, than.byUser));
}

bool needsSearch(const ModelRequest& request, const TrainingData& training) {
  if (request.model == kBlendModel) return true;
  const SearchSpace space(request, training);
  return request.rank == kAutoRank || space.hasSettingsToChoose() ||
         (space.mayFallBack() && !isLargeAndDense(training));
}

Resolution resolveSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                           const Progress& progress, TrialMemory memory) {
  const bool onlyChecksPopular = request.model != kBlendModel && request.rank != kAutoRank &&
                                 !SearchSpace(request, training).hasSettingsToChoose();
  if (onlyChecksPopular && showsTastes(validation, progress.silent()))
    return {request.rank, request.settings};
  return chooseSettings(request, training, validation, progress, memory).resolution;
}

Choice chooseSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                      const Progress& progress, TrialMemory memory) {
  if (request.model == kBlendModel) return chooseBlend(request, training, validation, progress);
  return PatternSearch(request, training, validation, progress, memory).run();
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
