#include "core/tuning/trials.h"

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"

namespace asnmf {
namespace {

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

}  // namespace

Trials::Trials(const ModelRequest& request, const SearchSpace& space, const TrainingData& training,
               const Split& validation, const Progress& progress, TrialMemory memory,
               std::function<double()> workLeft)
    : request_(request),
      model_(request.definition()),
      space_(space),
      validation_(validation),
      progress_(progress),
      memory_(memory),
      workLeft_(std::move(workLeft)),
      measure_(request.tuning.measureFor(training.task)),
      folds_(furtherFolds(request, training, validation)) {
  const double bytes = std::min(2e9, usableMemory() / 8) / static_cast<double>(1 + folds_.size());
  for (std::size_t fold = 0; fold <= folds_.size(); ++fold)
    stages_.emplace_back(static_cast<std::size_t>(bytes));
}

std::optional<Trials::Scored> Trials::scoreOf(const Point& point, int limit) {
  const Settings settings = space_.settingsAt(point);
  for (std::size_t trial = 0; trial < trials_.size(); ++trial) {
    if (trials_[trial].rank == point.rank && trials_[trial].settings == settings)
      return Scored{point, trial, peaks_[trial].score};
  }
  Settings ofFit = settings;
  ofFit.remove(kFallbackSetting);
  for (const SearchAxis& axis : space_.axes()) {
    if (axis.isLastStage) ofFit.remove(axis.setting);
  }
  const std::pair fit(point.rank, ofFit);
  const bool isNewFit = std::ranges::find(fitted_, fit) == fitted_.end();
  if (isNewFit && fits() >= limit) return std::nullopt;
  if (isNewFit) fitted_.push_back(fit);

  const Progress progress = progressOf(point, isNewFit);
  progress.report(QString());
  const auto validate = [&] { return validated(point.rank, settings, progress); };
  const std::uint64_t key = keyOf(memory_.key, measure_.protocol, measure_.metric, measure_.k, folds_.size(),
                                  point.rank, keyOfSettings(settings), space_.stopsEarly());
  const auto [peak, seconds] = memory_.cache != nullptr ? *memory_.cache->obtain(key, validate) : validate();
  longestSeconds_ = std::max(longestSeconds_, seconds);
  peaks_.push_back(peak);
  trials_.push_back({point.rank, settings, peak.score.value});
  return Scored{point, trials_.size() - 1, peak.score};
}

Choice Trials::choose(const Scored& chosen, const Scored& unchecked) {
  trials_[chosen.trial].chosen = true;
  Settings settings = space_.settingsAt({chosen.point.rank, chosen.point.positions, chosen.point.fallsBack});
  for (std::size_t trial = 0; trial < trials_.size() && space_.stopsEarly(); ++trial) {
    const bool fallsBack = trials_[trial].settings.value(kFallbackSetting) == kPopularModel;
    trials_[trial].settings["iterations"] =
        static_cast<double>(peaks_[fallsBack ? unchecked.trial : trial].iterations);
    if (trial == chosen.trial) settings = trials_[trial].settings;
  }
  Resolution resolution{
      chosen.point.rank, settings, {}, measure_, validation_.spec.kind, static_cast<int>(stages_.size())};
  resolution.curve = peaks_[unchecked.trial].curve;
  if (trials_.size() > 1 || !resolution.curve.empty()) resolution.trials = trials_;
  return {resolution, chosen.score, longestSeconds_};
}

double Trials::workOf(int rank, bool isRough) {
  return std::pow(std::max(1.0, static_cast<double>(rank) / kFirstRank), 1.5) * (isRough ? 0.3 : 1);
}

Progress Trials::progressOf(const Point& point, bool isNewFit) {
  constexpr double kShareOfLastStage = 0.1;
  const double work = workOf(point.rank, point.isRough) * (isNewFit ? 1 : kShareOfLastStage);
  const double all = workDone_ + work + workLeft_();
  const double before = std::exchange(workDone_, workDone_ + work);
  QString activity = (request_.tune ? "Tuning " : "Validating ") + model_.identity().label;
  if (space_.ranks().size() > 1) activity += QString(" with rank %1").arg(point.rank);
  return progress_.part(before / all, workDone_ / all, [activity](const QString&) { return activity; });
}

Trials::Outcome Trials::validated(int rank, Settings settings, const Progress& progress) {
  const Stopwatch stopwatch;
  Peak peak;
  std::vector<Score> byFold;
  const auto folds = static_cast<double>(stages_.size());
  for (std::size_t fold = 0; fold < stages_.size(); ++fold) {
    const Split& part = fold == 0 ? validation_ : folds_[fold - 1];
    const Progress ofFold =
        progress.part(static_cast<double>(fold) / folds, static_cast<double>(fold + 1) / folds);
    const FitOptions options{
        std::max(1, rank), static_cast<std::uint64_t>(request_.seed), settings, {}, &stages_[fold]};
    requireMemory(model_, part.train.users(), part.train.items(), part.train.byUser.entries(), options);
    if (fold == 0 && space_.stopsEarly() && settings.value(kFallbackSetting) != kPopularModel) {
      peak = trainToPeak(model_, part, options, space_.stopsAfterShare(), measure_, ofFold);
      settings["iterations"] = static_cast<double>(peak.iterations);
      byFold.push_back(peak.score);
    } else {
      byFold.push_back(
          validationScore(part, *model_.train(part.train, options, ofFold), measure_, progress.silent()));
    }
  }
  peak.score = meanOver(byFold);
  return {peak, stopwatch.seconds()};
}

}  // namespace asnmf
