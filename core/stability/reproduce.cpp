#include "core/stability/reproduce.h"

#include <algorithm>
#include <cmath>

#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/rank_sweep.h"

namespace asnmf {
namespace {

std::vector<double> numbersOf(const StabilityResults& results, const std::vector<CellKey>& holdouts,
                              const std::vector<CellKey>& churned, const std::vector<int>& ks) {
  std::vector<double> numbers;
  for (const CellKey& key : holdouts) {
    const ItemHoldout& holdout = results.itemHoldouts.at(key);
    numbers.insert(numbers.end(), {holdout.inputs.risk, holdout.heldOut.mean, holdout.lossSpread,
                                   holdout.refitSpread, holdout.measuredBeta});
  }
  for (const CellKey& key : churned) {
    const Churn& churn = results.churn.at(key);
    for (const int k : ks) numbers.insert(numbers.end(), {churn.byK.at(k).data, churn.byK.at(k).seed});
  }
  if (!results.rankSweep) return numbers;
  for (const SweptRank& swept : results.rankSweep->ranks) {
    numbers.insert(numbers.end(), {swept.score, swept.trainLoss, swept.heldOutLoss, swept.agreement});
  }
  return numbers;
}

}  // namespace

Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress) {
  StabilityResults& stability = results.stability;
  const std::uint64_t hash = dataset.contentHash;
  std::vector<CellKey> holdouts = reportedHoldouts(study);
  std::erase_if(holdouts,
                [&](const CellKey& key) { return stability.currentHoldout(study, hash, key) == nullptr; });
  std::vector<CellKey> churned = study.cells(index);
  std::erase_if(churned,
                [&](const CellKey& key) { return stability.currentChurn(study, hash, key) == nullptr; });
  const RankSweep* sweep = stability.currentSweep(study, hash);
  Reproduction reproduction{static_cast<int>(holdouts.size() + churned.size()) + (sweep != nullptr ? 1 : 0)};

  const std::vector<double> before = numbersOf(stability, holdouts, churned, study.ks);
  repeatItemHoldouts(study, dataset, holdouts, stability, progress);
  measureChurn(study, dataset, churned, results, trainer, progress);
  if (sweep != nullptr) stability.rankSweep = repeatSweep(dataset, *sweep, trainer, progress);
  const std::vector<double> after = numbersOf(stability, holdouts, churned, study.ks);
  for (std::size_t position = 0; position < before.size(); ++position) {
    reproduction.largestDifference =
        std::max(reproduction.largestDifference, std::abs(after[position] - before[position]));
  }
  return reproduction;
}

}  // namespace asnmf
