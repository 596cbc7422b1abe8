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

ShownMeasurements::ShownMeasurements(const Study& study, int index, const DatasetResults& results) {
  const StabilityResults& stability = results.stability;
  const std::uint64_t hash = results.facts.contentHash;
  for (const CellKey& key : reportedHoldouts(study)) {
    if (const ItemHoldout* holdout = stability.currentHoldout(study, hash, key))
      holdouts[key] = holdout->request;
  }
  for (const CellKey& key : study.cells(index)) {
    if (const Churn* measured = stability.currentChurn(study, hash, key))
      churn[key] = {measured->request, study.ks};
  }
  if (const RankSweep* current = stability.currentSweep(study, hash)) sweep = current->request;
}

int ShownMeasurements::countMissingFrom(const ShownMeasurements& other) const {
  int missing = sweep && sweep != other.sweep ? 1 : 0;
  for (const auto& [key, request] : holdouts)
    missing += other.holdouts.contains(key) && other.holdouts.at(key) == request ? 0 : 1;
  for (const auto& [key, measured] : churn) {
    const auto found = other.churn.find(key);
    const bool isShown = found != other.churn.end() && found->second.first == measured.first &&
                         std::ranges::includes(found->second.second, measured.second);
    missing += isShown ? 0 : 1;
  }
  return missing;
}

Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress) {
  StabilityResults& stability = results.stability;
  const ShownMeasurements shown(study, index, results);
  std::vector<CellKey> holdouts;
  std::vector<CellKey> churned;
  for (const auto& entry : shown.holdouts) holdouts.push_back(entry.first);
  for (const auto& entry : shown.churn) churned.push_back(entry.first);
  const RankSweep* sweep = stability.currentSweep(study, dataset.contentHash);
  Reproduction reproduction{shown.count()};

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
