#include "core/study/stability_results.h"

#include <algorithm>

namespace asnmf {
namespace {

template <class Measurement, class Predicate>
const Measurement* findMeasurement(const std::map<CellKey, Measurement>& latest,
                                   const std::deque<Measurement>& earlier, const CellKey& key,
                                   const Predicate& isWanted) {
  if (const auto own = latest.find(key); own != latest.end() && isWanted(own->second)) return &own->second;
  // A variant may have been renamed, or have another model's settings.
  for (const auto& [otherKey, measurement] : latest) {
    if (otherKey.rate == key.rate && otherKey.seed == key.seed && isWanted(measurement)) return &measurement;
  }
  const auto found = std::ranges::find_if(earlier, isWanted);
  return found == earlier.end() ? nullptr : &*found;
}

template <class Measurement>
void storeMeasurement(std::map<CellKey, Measurement>& latest, std::deque<Measurement>& earlier,
                      const CellKey& key, Measurement measurement,
                      const std::function<bool(const Measurement&)>& isSuperseded) {
  if (auto displaced = latest.extract(key)) earlier.push_front(std::move(displaced.mapped()));
  std::erase_if(earlier, isSuperseded);
  if (earlier.size() > StabilityResults::kMostEarlier) earlier.pop_back();
  latest[key] = std::move(measurement);
}

}  // namespace

FitRequest sweepRequest(const Study& study, std::uint64_t contentHash) {
  return study.fitRequest(contentHash, {study.boundedModel(), study.shownRate(), 0, study.seed});
}

Bounds ItemHoldout::bounds(double delta) const {
  return paperBounds(WhatIf{{}, {}, delta}.appliedTo(inputs));
}

bool ItemHoldout::hasScaleOf(const Study& study) const {
  return !study.observedValues() || scale == study.observedValues();
}

const LossCertificate* ItemHoldout::certificateFor(const Study& study) const {
  return certificate && scale == study.observedValues() ? &*certificate : nullptr;
}

std::optional<double> ItemHoldout::bernsteinCertificate(double delta) const {
  if (!bernstein || bernstein->valuesOffScale > 0) return std::nullopt;
  return bernsteinBound(heldOut, bernstein->ceiling, delta);
}

const ListChurn* Churn::at(Refit refit, int k) const {
  const auto found = values.find({refit, k});
  return found == values.end() ? nullptr : &found->second;
}

void StabilityResults::store(const CellKey& key, ItemHoldout holdout) {
  const auto isSuperseded = [request = holdout.request](const ItemHoldout& old) {
    return old.request == request;
  };
  storeMeasurement<ItemHoldout>(itemHoldouts, earlierHoldouts, key, std::move(holdout), isSuperseded);
}

void StabilityResults::store(const CellKey& key, Churn measured) {
  const auto isSuperseded = [request = measured.request, ks = measured.ks](const Churn& old) {
    return old.request == request && std::ranges::includes(ks, old.ks);
  };
  storeMeasurement<Churn>(churn, earlierChurn, key, std::move(measured), isSuperseded);
}

const ItemHoldout* StabilityResults::currentHoldout(const Study& study, std::uint64_t contentHash,
                                                    const CellKey& key) const {
  const FitRequest request = study.fitRequest(contentHash, key, TrainedOn::Items);
  return findMeasurement(itemHoldouts, earlierHoldouts, key,
                         [&](const ItemHoldout& holdout) { return holdout.request == request; });
}

const Churn* StabilityResults::currentChurn(const Study& study, int index, std::uint64_t contentHash,
                                            const CellKey& key) const {
  if (churn.empty()) return nullptr;
  const FitRequest request = study.fitRequest(contentHash, key);
  const OutsideScores* outside = study.outsideScores(index, key);
  const std::uint64_t filesKey = outside != nullptr ? outside->filesKey() : 0;
  return findMeasurement(churn, earlierChurn, key, [&](const Churn& measured) {
    return measured.filesKey == filesKey && measured.request == request &&
           std::ranges::all_of(study.ks, [&](int k) { return std::ranges::count(measured.ks, k) > 0; });
  });
}

const RankSweep* StabilityResults::currentSweep(const Study& study, std::uint64_t contentHash) const {
  return rankSweep && rankSweep->request == sweepRequest(study, contentHash) ? &*rankSweep : nullptr;
}

void StabilityResults::adopt(const StabilityResults& other, const Study& study, int index,
                             std::uint64_t contentHash) {
  for (const auto& entry : other.itemHoldouts) {
    const ItemHoldout* offered = other.currentHoldout(study, contentHash, entry.first);
    const ItemHoldout* own = currentHoldout(study, contentHash, entry.first);
    if (offered != nullptr && (own == nullptr || (offered->replacements && !own->replacements &&
                                                  offered->settings == own->settings)))
      store(entry.first, *offered);
  }
  for (const CellKey& key : study.cells(index)) {
    const Churn* offered = other.currentChurn(study, index, contentHash, key);
    if (offered != nullptr && currentChurn(study, index, contentHash, key) == nullptr) store(key, *offered);
  }
  if (other.currentSweep(study, contentHash) != nullptr && currentSweep(study, contentHash) == nullptr)
    rankSweep = other.rankSweep;
}

}  // namespace asnmf
