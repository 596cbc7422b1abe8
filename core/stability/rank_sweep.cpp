#include "core/stability/rank_sweep.h"

#include <algorithm>
#include <bit>

#include "core/base/random.h"
#include "core/base/version.h"
#include "core/bounds/certificate.h"
#include "core/bounds/factor_agreement.h"
#include "core/bounds/item_split.h"
#include "core/kernels/dense.h"
#include "core/models/factor_model.h"
#include "core/models/sample_loss.h"
#include "core/stability/item_holdout.h"

namespace asnmf {
namespace {

constexpr int kSweepRestarts = 3;
constexpr int kSweepItemRate = 80;

class Sweeper {
 public:
  Sweeper(const Dataset& dataset, RankSweep plan, Trainer& trainer, const Progress& progress)
      : dataset_(dataset),
        sweep_(std::move(plan)),
        progress_(progress),
        ladder_(trainer.ladder(dataset, sweep_.request, progress.silent())),
        items_(splitItems(training().byUser, training().itemKeys, sweep_.itemRate, sweep_.request.seed)),
        fitted_(training().with(keepItems(training().byUser, items_.fitted))) {
    sweep_.ranks.clear();
    sweep_.measure = ladder_.measure();
  }

  const RankSweep& sweep() const { return sweep_; }

  // Settings that `swept` holds are used in place of the study's. One that is measured is only scored again,
  // since the margins pair the users of all ranks.
  void addRank(SweptRank swept, bool isMeasured = false) {
    if (!isMeasured) announce(swept.rank, 0);
    ladder_.climbTo(swept.rank, swept.settings, progress_.silent());
    if (!isMeasured) fitItems(swept);
    sweep_.ranks.push_back(swept);
    for (std::size_t rung = 0; rung < sweep_.ranks.size(); ++rung)
      static_cast<Rung&>(sweep_.ranks[rung]) = ladder_.rungs()[rung];
  }

 private:
  const TrainingData& training() const { return ladder_.training(); }

  // A rank's steps are its validation and its restarts.
  void announce(int rank, int step) const {
    const std::int64_t steps = sweep_.restarts + 1;
    progress_.report(QString("Trying rank %1").arg(rank), std::ssize(sweep_.ranks) * steps + step,
                     sweep_.plannedRanks * steps);
  }

  Factors train(const SweptRank& swept, int restart) const {
    FitRequest request = withOneWeight(sweep_.request, fitted_);
    request.rank = swept.rank;
    request.split = SplitKind::Random;  // A share of the items has no events to cut.
    if (swept.lossSettings.isEmpty())
      return *trainModel(dataset_, fitted_, request, nullptr, progress_.silent()).model->factors();
    const std::uint64_t seed = restart == 0 ? request.seed : keyOf(request.seed, purpose("sweep"), restart);
    const MemoryReservation memory(bytesToTrain({request.model, swept.rank, 0, swept.lossSettings}, fitted_),
                                   progress_);
    return factorModelNamed(request.model)
        .fit(fitted_, {swept.rank, seed, swept.lossSettings}, progress_.silent());
  }

  void fitItems(SweptRank& swept) const {
    const int restarts = sweep_.restarts;
    swept.agreement = swept.liveFactors = 0;
    std::vector<Matrix> earlier;
    for (int restart = 0; restart < restarts; ++restart) {
      announce(swept.rank, 1 + restart);
      const Factors fit = train(swept, restart);
      if (restart == 0) {
        const std::vector<double> losses = sampleLosses(fit, training().byItem, progress_.silent());
        swept.lossSettings = fit.settings;
        swept.trainLoss = summariseLosses(valuesAt(losses, items_.fitted)).mean;
        swept.heldOutLoss = summariseLosses(valuesAt(losses, items_.heldOut)).mean;
      }
      // A fit that itself averages several runs is represented by its first.
      Matrix factors = columnsOf(fit.items, 0, swept.rank);
      swept.liveFactors += countLiveFactors(factors);
      for (const Matrix& other : earlier) swept.agreement += factorAgreement(other, factors, progress_);
      earlier.push_back(std::move(factors));
    }
    swept.liveFactors /= restarts;
    swept.agreement /= restarts * (restarts - 1) / 2.0;
  }

  const Dataset& dataset_;
  RankSweep sweep_;
  const Progress& progress_;
  RankLadder ladder_;
  const ItemSplit items_;
  const TrainingData fitted_;
};

}  // namespace

void sweepRanks(const Study& study, const Dataset& dataset, int largestRank, DatasetResults& results,
                Trainer& trainer, const Progress& progress, const OnMeasured& onMeasured) {
  const FitRequest request = sweepRequest(study, dataset);
  const auto training = trainer.data(dataset, request, progress.silent());
  const int limit = std::min({largestRank, training->byUser.nonEmptyRows(), training->byItem.nonEmptyRows()});
  const std::vector<int> ranks =
      ladderRanks({2, static_cast<double>(std::bit_floor(static_cast<unsigned>(limit)))}, *training);
  requireMemory(modelNamed(request.model), training->users(), training->items(), training->byUser.entries(),
                {ranks.back(), 0, request.settings});

  std::vector<SweptRank> measured;
  if (const RankSweep* begun = results.rankSweep(study); begun != nullptr) {
    if (begun->plannedRanks == std::ssize(ranks) && begun->ranks.size() >= ranks.size()) return;
    if (begun->version == programVersion() && begun->isOfLadder && begun->ranks.size() < ranks.size())
      measured = begun->ranks;
  }
  Sweeper sweeper(dataset,
                  {request,
                   {},
                   kSweepItemRate,
                   kSweepRestarts,
                   static_cast<int>(ranks.size()),
                   {},
                   programVersion(),
                   true},
                  trainer, progress);
  for (const SweptRank& swept : measured) sweeper.addRank(swept, true);
  for (const int rank : std::span(ranks).subspan(measured.size())) {
    sweeper.addRank({{rank}});
    results.store.record(sweeper.sweep());
    if (onMeasured) onMeasured();
  }
}

RankSweep repeatSweep(const Dataset& dataset, const RankSweep& earlier, Trainer& trainer,
                      const Progress& progress) {
  Sweeper sweeper(dataset, earlier, trainer, progress);
  for (const SweptRank& swept : earlier.ranks) sweeper.addRank(swept);
  return sweeper.sweep();
}

std::shared_ptr<const ValidationCurve> curveOf(const Study& study, const DatasetResults& results) {
  return results.store.find<ValidationCurve>(sweepRequest(study, results.facts).key());
}

void traceCurve(const Study& study, const Dataset& dataset, int rank, DatasetResults& results,
                Trainer& trainer, const Progress& progress, const OnMeasured& onMeasured) {
  const FitRequest request = sweepRequest(study, dataset);
  const auto begun = curveOf(study, results);
  const std::vector<Rung> known = begun ? begun->rungs : std::vector<Rung>();
  RankLadder ladder = trainer.ladder(dataset, request, progress);
  const std::vector<Rung>& rungs = ladder.rungs();
  const auto record = [&](int reach) {
    results.store.record(ValidationCurve{request, ladder.measure(), rungs, reach});
    if (onMeasured) onMeasured();
  };
  for (const int next : ladderRanks(Tuning().rankRange(), ladder.training())) {
    // A known rung is scored again, mostly from memory, since the margins pair the users of all.
    const bool isKnown = rungs.size() < known.size();
    if (!isKnown && !rungs.empty() && rungs.back().rank >= rank) {
      if (!ladder.invites(next)) break;
      // It goes on once the user takes the last rung.
      if (rungs.back().rank > rank && ladder.isSlow()) return record(rungs.back().rank - 1);
    }
    ladder.climbTo(next, isKnown ? known[rungs.size()].settings : Settings(), progress);
    if (!isKnown) record(0);
  }
  record(std::max(rank, rungs.back().rank));
}

}  // namespace asnmf
