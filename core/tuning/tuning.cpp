#include "core/tuning/tuning.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/statistics.h"
#include "core/models/training.h"
#include "core/tuning/blend_weights.h"
#include "core/tuning/trials.h"

namespace asnmf {
namespace {

// A quick check makes at most this many fits.
constexpr int kCheckBudget = 8;
constexpr int kAnyRank = std::numeric_limits<int>::max();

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
  PatternSearch(const ModelRequest& request, const TrainingData& training, const Split& validation,
                const Progress& progress, TrialMemory memory)
      : request_(request),
        model_(request.definition()),
        space_(request, training),
        measure_(request.tuning.measureFor(training.task)),
        budget_(request.tune || request.rank == kAutoRank ? request.tuning.budget : kCheckBudget),
        trials_(request, space_, training, validation, progress, memory, [this] { return workLeft(); }) {}

  // Changes no choice. It leaves their scores in memory, so that a search for the rank need not fit again.
  void scoreAllLastStages() {
    for (const Point& point : lastStagesOf(best_.point, std::nullopt)) scoreOf(point);
  }

  // After rough trials the choice's score is a little too low.
  Choice run(bool mayBeRough) {
    const std::vector<int>& ranks = space_.ranks();
    const int firstRank = std::ranges::min(ranks, {}, [](int rank) { return std::abs(rank - kFirstRank); });
    Point origin = space_.origin(firstRank);
    origin.isRough =
        mayBeRough && !request_.tune && ranks.size() == 1 && !space_.shortcutsAt(origin).isEmpty();
    searchFrom(origin);
    // A rough fit must not cost a model its place.
    if (origin.isRough && !isAheadOfPopular()) searchFrom(space_.origin(firstRank));
    return trials_.choose(isAheadOfPopular() ? best_ : mostCautious().value(), best_);
  }

 private:
  using Point = Trials::Point;
  using Scored = Trials::Scored;

  // Steps are powers of 2: these are factors of 2.8 and 1.19.
  static constexpr double kCheckStep = 1.5;
  static constexpr double kFinestStep = 0.25;

  void searchFrom(const Point& origin) {
    limit_ = trials_.fits() + budget_;
    best_.point = origin;
    best_ = scoreOf(origin).value();
    usual_ = best_.score;
    searchLastStages();
    // The rank comes first: settings that suit too low a rank do not suit the right one.
    climbRanks(request_.tune ? kExploringRank : kAnyRank);
    tryRanksBelow(origin.rank);
    scanOwnRanges();

    if (!request_.tune) {
      searchSettings(kCheckStep, kCheckStep);
    } else if (space_.ranks().size() == 1 && best_.point.rank <= kFirstRank) {
      if (model_.identity().isQuick) tryCoarseGrid();
      searchSettings(1, kFinestStep);
    } else {
      exploreThenRefine();
    }
  }

  // A guess, for the progress. A rank that still gains is taken to double twice more.
  double workLeft() const {
    const auto axes = std::ranges::count(space_.axes(), false, &SearchAxis::isLastStage);
    const auto likelyFits = std::min<std::ptrdiff_t>(
        std::max(budget_, limit_), 1 + (request_.tune ? 5 : 2) * axes + (space_.ranks().size() > 1 ? 5 : 0));
    const int rank = best_.point.rank;
    const int likelyRank = mayClimb_ ? std::min(4 * rank, space_.ranks().back()) : rank;
    const bool explores = request_.tune && likelyRank > kFirstRank;
    return static_cast<double>(std::max<std::ptrdiff_t>(0, likelyFits - trials_.fits())) *
               Trials::workOf(explores ? std::min(likelyRank, kExploringRank) : rank,
                              explores || best_.point.isRough) +
           (likelyRank > rank ? Trials::workOf(likelyRank, false) : 0) +
           (std::ssize(space_.axes()) > axes ? 0.2 * Trials::workOf(rank, best_.point.isRough) : 0);
  }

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

  // Settings are explored by rough fits at a moderate rank. Only the best go on to whole fits and higher
  // ranks.
  void exploreThenRefine() {
    const Scored whole = best_;
    const bool goesHigher =
        mayClimb_ ? space_.ranks().back() > kExploringRank : whole.point.rank > kExploringRank;
    limit_ = trials_.fits() + 2 * (budget_ - trials_.fits()) / 3;
    if (moveTo(std::min(whole.point.rank, kExploringRank), whole.point.rank > kFirstRank))
      searchSettings(1, 1);
    // The best settings shift with the rank, so a few fits try them once more at twice that.
    constexpr int kFitsAtDouble = 7;
    constexpr int kFitsKeptForRanks = 4;
    limit_ = std::min(budget_ - kFitsKeptForRanks, trials_.fits() + kFitsAtDouble);
    if (goesHigher && moveTo(std::min(2 * kExploringRank, space_.ranks().back()), true))
      searchSettings(0.5, 0.5);

    const Point explored{whole.point.rank, best_.point.positions};
    best_ = whole;
    limit_ = budget_;
    tryPoint(explored);
    // With better settings, a higher rank may now pay.
    climbRanks(kAnyRank);
    if (!goesHigher && best_.point.rank <= kExploringRank) searchSettings(0.5, kFinestStep);
  }

  // Takes the best settings there, whatever their score.
  bool moveTo(int rank, bool isRough) {
    const std::optional<Scored> there = scoreOf({rank, best_.point.positions, false, isRough});
    if (there) best_ = *there;
    return there.has_value();
  }

  void searchSettings(double firstStep, double lastStep) {
    const Settings shortcuts = best_.point.isRough ? space_.shortcutsAt(best_.point) : Settings();
    for (double step = firstStep; step >= lastStep && trials_.fits() < limit_; step /= 2) {
      for (std::size_t axis = 0; axis < space_.axes().size(); ++axis) {
        if (!shortcuts.contains(space_.axes()[axis].setting) && !climb(axis, step)) climb(axis, -step);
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

  std::vector<Point> lastStagesOf(const Point& fit, std::optional<std::size_t> fixedAxis) const {
    std::vector<Point> points{fit};
    for (std::size_t axis = 0; axis < space_.axes().size(); ++axis) {
      if (!space_.axes()[axis].isLastStage || axis == fixedAxis) continue;
      for (Point point : std::exchange(points, {})) {
        for (qsizetype value = 0; value < space_.axes()[axis].values.size(); ++value) {
          point.positions[axis] = static_cast<double>(value);
          points.push_back(point);
        }
      }
    }
    return points;
  }

  // These cost no fit and depend on each other, so every combination of the short axes is tried. From each
  // that is no worse than the defaults, it looks for the peak along a long axis.
  void searchLastStages() {
    constexpr qsizetype kLongestShortAxis = 4;
    std::optional<std::size_t> longAxis;
    for (std::size_t axis = 0; axis < space_.axes().size() && !longAxis; ++axis) {
      if (space_.axes()[axis].isLastStage && space_.axes()[axis].values.size() > kLongestShortAxis)
        longAxis = axis;
    }
    for (const Point& point : lastStagesOf(best_.point, longAxis)) {
      tryPoint(point);
      const Scored start = scoreOf(point).value();
      if (longAxis && !isSurelyBetter(measure_, usual_, start.score, 0)) findPeak(start, *longAxis);
    }
  }

  // From the middle of the axis, since its first values differ by less than noise.
  void findPeak(Scored peak, std::size_t axis) {
    const auto values = static_cast<int>(space_.axes()[axis].values.size());
    const auto rises = [&](int position) {
      if (position < 0 || position >= values) return false;
      Point point = peak.point;
      point.positions[axis] = position;
      tryPoint(point);
      const Scored tried = scoreOf(point).value();
      if (!isSurelyBetter(measure_, tried.score, peak.score, 0)) return false;
      peak = tried;
      return true;
    };
    const int middle = values / 2;
    for (int position = middle; rises(position);) ++position;
    if (peak.point.positions[axis] > middle) return;
    for (int position = middle - 1; rises(position);) --position;
  }

  std::optional<Scored> mostCautious() {
    const std::optional<Point> point = space_.mostCautious(best_.point);
    return point ? scoreOf(*point) : std::nullopt;
  }

  // No model stays behind Popular, and being ahead is enough: a small validation part must not cost a study
  // its models. Only where a quick check has picked the best of many last stages, a slight lead may be that
  // luck.
  bool isAheadOfPopular() {
    constexpr double kSlightLead = 0.05;
    const std::optional<Scored> cautious = mostCautious();
    if (!cautious) return true;
    const bool mayBeLuck =
        !request_.tune && !cautious->point.fallsBack &&
        std::abs(best_.score.value - cautious->score.value) <= kSlightLead * cautious->score.value;
    return isSurelyBetter(measure_, best_.score, cautious->score, mayBeLuck ? 2 : 0);
  }

  // Another rank may need other last stages: a higher one overfits more, which the refit undoes.
  bool tryRank(int rank) {
    const Point point{rank, best_.point.positions};
    if (trials_.fits() >= limit_) return false;
    bool gained = tryPoint(point);
    for (std::size_t axis = 0; axis < space_.axes().size() && !gained; ++axis) {
      const std::optional<Point> stronger = space_.moved(point, axis, 1);
      if (stronger && space_.axes()[axis].isLastStage) gained = tryPoint(*stronger);
    }
    return gained;
  }

  void climbRanks(int highest) {
    mayClimb_ = true;
    for (const int rank : space_.ranks()) {
      if (rank <= best_.point.rank) continue;
      if (rank > highest) return;
      if (!tryRank(rank)) break;
    }
    mayClimb_ = false;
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
           (request_.tune || isSurelyBetter(measure_, tried.score, usual_, 1));
  }

  std::optional<Scored> scoreOf(const Point& point) { return trials_.scoreOf(point, limit_); }

  const ModelRequest& request_;
  const Model& model_;
  const SearchSpace space_;
  const Measure measure_;
  const int budget_;
  Trials trials_;

  int limit_ = 0;         // Of the fits, for the present phase.
  bool mayClimb_ = true;  // No higher rank has failed to gain yet.
  Score usual_;           // Of the defaults.
  Scored best_;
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
  if (request.model == kBlendModel) return chooseBlend(request, training, validation, progress).resolution;
  const bool onlyChecksPopular =
      request.rank != kAutoRank && !SearchSpace(request, training).hasSettingsToChoose();
  if (onlyChecksPopular && showsTastes(validation, progress.silent()))
    return {request.rank, request.settings};
  return PatternSearch(request, training, validation, progress, memory).run(true).resolution;
}

Choice chooseSettings(const ModelRequest& request, const TrainingData& training, const Split& validation,
                      const Progress& progress, TrialMemory memory) {
  if (request.model == kBlendModel) return chooseBlend(request, training, validation, progress);
  PatternSearch search(request, training, validation, progress, memory);
  Choice choice = search.run(false);
  if (memory.cache != nullptr && !request.tune && request.rank != kAutoRank) search.scoreAllLastStages();
  return choice;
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
