#include "core/stability/stability_results.h"

#include <algorithm>

#include "core/stability/certificate.h"

namespace asnmf {

FitRequest sweepRequest(const Study& study, std::uint64_t contentHash) {
  return study.fitRequest(contentHash, {kBoundedModel, study.shownRate(), 0, study.seed});
}

Bounds ItemHoldout::bounds(double delta) const {
  return paperBounds(WhatIf{{}, {}, delta}.appliedTo(inputs));
}

std::optional<double> ItemHoldout::certificate(double delta) const {
  if (valuesOffScale > 0) return std::nullopt;
  return certifiedLoss(heldOut, ceiling(), delta);
}

const ItemHoldout* StabilityResults::currentHoldout(const Study& study, std::uint64_t contentHash,
                                                    const CellKey& key) const {
  const auto found = itemHoldouts.find(key);
  if (found == itemHoldouts.end()) return nullptr;
  return found->second.request == study.fitRequest(contentHash, key, TrainedOn::Items) ? &found->second
                                                                                       : nullptr;
}

const Churn* StabilityResults::currentChurn(const Study& study, std::uint64_t contentHash,
                                            const CellKey& key) const {
  const auto found = churn.find(key);
  if (found == churn.end()) return nullptr;
  const Churn& measured = found->second;
  const bool current = measured.request == study.fitRequest(contentHash, key) &&
                       std::ranges::all_of(study.ks, [&](int k) { return measured.byK.contains(k); });
  return current ? &measured : nullptr;
}

const RankSweep* StabilityResults::currentSweep(const Study& study, std::uint64_t contentHash) const {
  return rankSweep && rankSweep->request == sweepRequest(study, contentHash) ? &*rankSweep : nullptr;
}

void StabilityResults::adopt(const StabilityResults& other, const Study& study, std::uint64_t contentHash) {
  for (const auto& [key, holdout] : other.itemHoldouts) {
    if (other.currentHoldout(study, contentHash, key) != nullptr &&
        currentHoldout(study, contentHash, key) == nullptr)
      itemHoldouts[key] = holdout;
  }
  for (const auto& [key, measured] : other.churn) {
    if (other.currentChurn(study, contentHash, key) != nullptr &&
        currentChurn(study, contentHash, key) == nullptr)
      churn[key] = measured;
  }
  if (other.currentSweep(study, contentHash) != nullptr && currentSweep(study, contentHash) == nullptr)
    rankSweep = other.rankSweep;
}

}  // namespace asnmf
