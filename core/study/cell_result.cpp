#include "core/study/cell_result.h"

#include "core/base/version.h"
#include "core/kernels/dense_kernels.h"

namespace asnmf {

Origin Origin::ofThisProcess() {
  return {programVersion(), simd::instructionSet()};
}

bool CellResult::hasUserScores() const {
  return !parkedScores.empty() || (!scores.empty() && !scores.begin()->second.byUser.empty());
}

std::vector<float> CellResult::userScores(const Measure& measure) const {
  const auto parked = parkedScores.find(measure);
  return parked != parkedScores.end() ? parked->second->read() : scores.at(measure).byUser;
}

void CellResult::parkUserScores() {
  for (auto& [measure, score] : scores) {
    if (score.byUser.empty()) continue;
    auto parked = ParkedFloats::park(score.byUser);
    if (!parked) return;
    parkedScores[measure] = std::move(parked);
    score.byUser = std::vector<float>();
  }
}

CellResult CellResult::withoutUserScores() const {
  CellResult rest{{},         resolution, boundInputs, coverage, fitSeconds, evaluateSeconds,
                  hasSubsets, histograms, origin};
  for (const auto& [measure, score] : scores)
    rest.scores[measure] = {score.value, score.usersScored, {}, score.bySubset};
  return rest;
}

std::size_t CellResult::bytes() const {
  std::size_t total = 0;
  for (const auto& [measure, score] : scores)
    total += 256 + (score.byUser.size() + score.ownErrors.size()) * sizeof(float);
  for (const auto& [measure, histogram] : histograms) total += histogram.parts.size() * sizeof(std::int64_t);
  // Parked scores count for a tenth, so that a cache lets go of them in the end.
  for (const auto& [measure, parked] : parkedScores)
    total += scores.at(measure).usersScored * sizeof(float) / 10;
  return total;
}

}  // namespace asnmf
