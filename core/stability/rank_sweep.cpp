#include "core/stability/rank_sweep.h"

#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/base/version.h"
#include "core/bounds/certificate.h"
#include "core/bounds/factor_agreement.h"
#include "core/bounds/item_split.h"
#include "core/data/validation_split.h"
#include "core/evaluation/evaluate.h"
#include "core/evaluation/protocols.h"
#include "core/kernels/dense.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/stability/item_holdout.h"

namespace asnmf {
namespace {

constexpr int kSweepRestarts = 3;
constexpr int kSweepItemRate = 80;

// One value for each scored user, whose mean is the score and whose spread gives its uncertainty.
std::vector<double> contributionsTo(const Score& score) {
  std::vector<double> contributions(score.byUser.begin(), score.byUser.end());
  std::erase_if(contributions, [](double value) { return std::isnan(value); });
  return contributions;
}

Split sweepValidation(const Dataset& dataset, const TrainingData& training, const FitRequest& request) {
  if (infoOf(request.split).usesTimes) return wholeValidationSplit(dataset, training, request.splitSpec(), 0);
  // A derived seed: tuning splits the rest with the plain one, and its validation part would otherwise be
  // empty.
  return makeValidationSplit(training, keyOf(request.seed, purpose("sweep")));
}

class Sweeper {
 public:
  // Adds ranks to those that `plan` has.
  Sweeper(const Dataset& dataset, const TrainingData& training, RankSweep plan, const Progress& progress)
      : dataset_(dataset),
        training_(training),
        sweep_(std::move(plan)),
        progress_(progress),
        validation_(sweepValidation(dataset, training, sweep_.request)),
        items_(splitItems(training.byUser, training.itemKeys, sweep_.itemRate, sweep_.request.seed)) {
    validation_.spec.coldItems = sweep_.request.coldItems;
    if (scoredUsers(validation_).size() < 2) {
      throw Error("The training part is too small to hold out a tenth of it for choosing a rank.");
    }
  }

  const RankSweep& sweep() const { return sweep_; }

  // Settings that `wanted` holds are used in place of the study's.
  void addRank(const SweptRank& wanted) {
    SweptRank swept{.rank = wanted.rank, .settings = wanted.settings};
    validate(swept);
    announce(swept.rank, sweep_.restarts);
    const TrainingData fitted = training_.with(keepItems(training_.byUser, items_.fitted));
    const Factors fit = train(withOneWeight(sweep_.request, fitted), fitted, swept.rank, wanted.lossSettings);
    const std::vector<double> losses = sampleLosses(fit, training_.byItem, progress_.silent());
    swept.lossSettings = fit.settings;
    swept.trainLoss = summariseLosses(valuesAt(losses, items_.fitted)).mean;
    swept.heldOutLoss = summariseLosses(valuesAt(losses, items_.heldOut)).mean;
    sweep_.ranks.push_back(swept);
    compareWithBest();
  }

 private:
  // A rank's steps are its restarts and the fit on most of the items.
  void announce(int rank, int step) const {
    const std::int64_t steps = sweep_.restarts + 1;
    progress_.report(QString("Trying rank %1").arg(rank), std::ssize(sweep_.ranks) * steps + step,
                     sweep_.plannedRanks * steps);
  }

  Factors train(FitRequest request, const TrainingData& data, int rank, const Settings& resolved,
                int restart = 0) const {
    request.rank = rank;
    // Like the sweep's own validation part. A share of the items has no events to cut.
    if (!infoOf(validation_.spec.kind).usesTimes || &data != &validation_.train)
      request.split = SplitKind::Random;
    if (resolved.isEmpty())
      return *trainModel(dataset_, data, request, nullptr, progress_.silent()).model->factors();
    const std::uint64_t seed = restart == 0 ? request.seed : keyOf(request.seed, purpose("sweep"), restart);
    const MemoryReservation memory(bytesToTrain({request.model, rank, 0, resolved}, data), progress_);
    return factorModelNamed(request.model).fit(data, {rank, seed, resolved}, progress_.silent());
  }

  void validate(SweptRank& swept) {
    const int restarts = sweep_.restarts;
    std::vector<double>& byUser = swept.byUser;
    std::vector<Matrix> earlier;
    for (int restart = 0; restart < restarts; ++restart) {
      announce(swept.rank, restart);
      const Factors fit = train(sweep_.request, validation_.train, swept.rank, swept.settings, restart);
      swept.settings = fit.settings;
      const Score score = validationScore(validation_, *factorModelNamed(sweep_.request.model).fitted(fit),
                                          sweep_.measure, progress_.silent());
      swept.score += score.value / restarts;
      const std::vector<double> contributions = contributionsTo(score);
      byUser.resize(contributions.size());
      for (std::size_t user = 0; user < byUser.size(); ++user) byUser[user] += contributions[user] / restarts;

      // A fit that itself averages several runs is represented by its first.
      Matrix factors = columnsOf(fit.items, 0, swept.rank);
      swept.liveFactors += countLiveFactors(factors);
      for (const Matrix& other : earlier) swept.agreement += factorAgreement(other, factors, progress_);
      earlier.push_back(std::move(factors));
    }
    swept.liveFactors /= restarts;
    swept.agreement /= restarts * (restarts - 1) / 2.0;
  }

  void compareWithBest() {
    const std::vector<double>& best = bestRank(sweep_).byUser;
    for (SweptRank& swept : sweep_.ranks) {
      std::vector<double> differences = swept.byUser;
      if (differences.size() != best.size()) throw Error("The unfinished rank sweep is damaged.");
      for (std::size_t user = 0; user < best.size(); ++user) differences[user] -= best[user];
      swept.margin = estimateMean(differences).margin.value_or(0);
    }
    if (std::ssize(sweep_.ranks) < sweep_.plannedRanks) return;
    for (SweptRank& swept : sweep_.ranks) swept.byUser = std::vector<double>();
  }

  const Dataset& dataset_;
  const TrainingData& training_;
  RankSweep sweep_;
  const Progress& progress_;
  Split validation_;
  const ItemSplit items_;
};

}  // namespace

void sweepRanks(const Study& study, const Dataset& dataset, int largestRank, DatasetResults& results,
                Trainer& trainer, const Progress& progress, const OnMeasured& onMeasured) {
  const auto split =
      trainer.split(dataset, study.splitSpec(study.shownRate(), study.seed), progress.silent());
  const TrainingData& training = split->train;
  const int limit = std::min({largestRank, training.byUser.nonEmptyRows(), training.byItem.nonEmptyRows()});
  std::vector<int> ranks{2};
  while (ranks.back() <= limit / 2) ranks.push_back(2 * ranks.back());
  requireMemory(modelNamed(study.boundedModel()), training.users(), training.items(),
                training.byUser.entries(), {ranks.back(), 0, study.settingsOf(study.boundedModel())});

  RankSweep plan{.request = sweepRequest(study, dataset),
                 .measure = infoOf(study.task).leading,
                 .itemRate = kSweepItemRate,
                 .restarts = kSweepRestarts,
                 .plannedRanks = static_cast<int>(ranks.size()),
                 .ranks = {},
                 .version = programVersion()};
  if (const RankSweep* begun = results.rankSweep(study);
      begun != nullptr && begun->plannedRanks == plan.plannedRanks) {
    if (begun->ranks.size() >= ranks.size()) return;
    if (!begun->ranks.front().byUser.empty()) plan = *begun;
  }
  Sweeper sweeper(dataset, training, plan, progress);
  for (const int rank : std::span(ranks).subspan(plan.ranks.size())) {
    sweeper.addRank({.rank = rank});
    results.store.record(sweeper.sweep());
    if (onMeasured) onMeasured();
  }
}

RankSweep repeatSweep(const Dataset& dataset, const RankSweep& earlier, Trainer& trainer,
                      const Progress& progress) {
  const auto split = trainer.split(dataset, earlier.request.splitSpec(), progress.silent());
  RankSweep plan = earlier;
  plan.ranks.clear();
  Sweeper sweeper(dataset, split->train, plan, progress);
  for (const SweptRank& swept : earlier.ranks) sweeper.addRank(swept);
  return sweeper.sweep();
}

const SweptRank& bestRank(const RankSweep& sweep) {
  const double sign = lowerIsBetter(sweep.measure.metric) ? -1 : 1;
  return *std::ranges::max_element(sweep.ranks, {},
                                   [sign](const SweptRank& swept) { return sign * swept.score; });
}

const SweptRank& smallestRankLikeBest(const RankSweep& sweep) {
  const double best = bestRank(sweep).score;
  return *std::ranges::find_if(
      sweep.ranks, [best](const SweptRank& swept) { return std::abs(swept.score - best) <= swept.margin; });
}

}  // namespace asnmf
