#include "core/stability/reproduce.h"

#include <algorithm>
#include <cmath>

#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/rank_sweep.h"

namespace asnmf {
namespace {

// NaN for one that is not there. An older study has fewer numbers than its repetition.
std::vector<double> numbersOf(const Study& study, int index, const DatasetResults& results,
                              const std::vector<CellKey>& holdouts, const std::vector<CellKey>& churned) {
  std::vector<double> numbers;
  for (const CellKey& key : holdouts) {
    const ItemHoldout& holdout = *results.holdout(study, key);
    const Replacements replacements = holdout.replacements.value_or(Replacements());
    const LossCertificate* certificate = holdout.certificateFor(study);
    numbers.insert(numbers.end(),
                   {holdout.inputs.risk, holdout.heldOut.mean, holdout.lossSpread, replacements.refitSpread,
                    replacements.measuredBeta, holdout.bernsteinCertificate(kDefaultDelta).value_or(NAN),
                    certificate != nullptr ? certificate->at(kDefaultDelta) : NAN});
  }
  for (const CellKey& key : churned) {
    const Churn& churn = *results.churn(study, index, key);
    for (const int k : study.ks) {
      for (const Refit refit : kRefits)
        numbers.push_back(churn.at(refit, k) != nullptr ? churn.at(refit, k)->mean : NAN);
    }
  }
  const RankSweep* sweep = results.rankSweep(study);
  if (sweep == nullptr) return numbers;
  for (const SweptRank& swept : sweep->ranks) {
    numbers.insert(numbers.end(), {swept.score, swept.trainLoss, swept.heldOutLoss, swept.agreement});
  }
  return numbers;
}

}  // namespace

Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress) {
  std::vector<CellKey> holdouts = reportedHoldouts(study);
  std::erase_if(holdouts, [&](const CellKey& key) { return results.holdout(study, key) == nullptr; });
  std::vector<CellKey> churned = study.cells(index);
  std::erase_if(churned, [&](const CellKey& key) {
    return results.churn(study, index, key) == nullptr || !canMeasureChurn(study, index, key);
  });
  const RankSweep* sweep = results.rankSweep(study);
  // Its scores were measured another way, and stay as they are.
  if (sweep != nullptr && !sweep->isOfLadder) sweep = nullptr;
  Reproduction reproduction{static_cast<int>(holdouts.size() + churned.size()) + (sweep != nullptr ? 1 : 0)};

  const std::vector<double> before = numbersOf(study, index, results, holdouts, churned);
  repeatItemHoldouts(study, dataset, holdouts, results, progress);
  measureChurn(study, index, dataset, churned, results, trainer, progress);
  if (sweep != nullptr) results.store.record(repeatSweep(dataset, *sweep, trainer, progress));
  const std::vector<double> after = numbersOf(study, index, results, holdouts, churned);
  for (std::size_t position = 0; position < before.size(); ++position) {
    reproduction.largestDifference =
        std::fmax(reproduction.largestDifference, std::abs(after[position] - before[position]));
  }
  return reproduction;
}

}  // namespace asnmf
