#include "core/stability/stability_results.h"

#include <algorithm>

#include "core/stability/certificate.h"
#include "core/study/results.h"

namespace asnmf {

Conditions Conditions::of(const Study& study, std::uint64_t contentHash, const QString& model) {
  return {contentHash, study.task, study.split, study.tune, study.settingsOf(model)};
}

Conditions Conditions::ofItemHoldout(const Study& study, std::uint64_t contentHash) {
  Conditions conditions = of(study, contentHash, kBoundedModel);
  conditions.split = SplitKind::Random;
  return conditions;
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
  return found->second.conditions == Conditions::ofItemHoldout(study, contentHash) ? &found->second : nullptr;
}

const Churn* StabilityResults::currentChurn(const Study& study, std::uint64_t contentHash,
                                            const CellKey& key) const {
  const auto found = churn.find(key);
  if (found == churn.end()) return nullptr;
  const Churn& measured = found->second;
  const bool current = measured.conditions == Conditions::of(study, contentHash, key.model) &&
                       std::ranges::all_of(study.ks, [&](int k) { return measured.byK.contains(k); });
  return current ? &measured : nullptr;
}

const RankSweep* StabilityResults::currentSweep(const Study& study, std::uint64_t contentHash) const {
  const bool current = rankSweep && rankSweep->rate == study.shownRate() && rankSweep->seed == study.seed &&
                       rankSweep->conditions == Conditions::of(study, contentHash, kBoundedModel);
  return current ? &*rankSweep : nullptr;
}

}  // namespace asnmf
