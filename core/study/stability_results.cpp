#include "core/study/stability_results.h"

#include <set>

namespace asnmf {
namespace {

std::set<int> holdoutRates(const Study& study) {
  std::set<int> rates(study.rates.begin(), study.rates.end());
  rates.insert(study.chartRate);
  return rates;
}

}  // namespace

FitRequest sweepRequest(const Study& study, DataHashes hashes) {
  return study.fitRequest(hashes, {study.boundedModel(), study.shownRate(), 0, study.seed});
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

CellKey shownHoldout(const Study& study) {
  return {study.boundedModel(), study.chartRate, study.chartRank, study.seed};
}

std::vector<CellKey> holdoutsAlong(const Study& study, HoldoutAxis axis) {
  const std::vector<int> listed = study.allRanks();
  std::set<int> ranks(listed.begin(), listed.end());
  if (ranks.size() == 1) ranks.insert({4, 8, 16, 32, 64});
  ranks.erase(kAutoRank);
  std::vector<CellKey> keys;
  for (const int value : axis == HoldoutAxis::Rate ? holdoutRates(study) : ranks) {
    CellKey& key = keys.emplace_back(shownHoldout(study));
    (axis == HoldoutAxis::Rate ? key.rate : key.rank) = value;
  }
  return keys;
}

std::vector<CellKey> allHoldouts(const Study& study) {
  std::vector<CellKey> keys;
  for (const int seed : study.seeds()) {
    for (const int rank : study.allRanks()) {
      for (const int rate : holdoutRates(study)) keys.push_back({study.boundedModel(), rate, rank, seed});
    }
  }
  return keys;
}

std::vector<CellKey> reportedHoldouts(const Study& study) {
  std::set<CellKey> keys;
  for (const auto& list : {allHoldouts(study), holdoutsAlong(study, HoldoutAxis::Rank)})
    keys.insert(list.begin(), list.end());
  return {keys.begin(), keys.end()};
}

}  // namespace asnmf
