#include "core/study/cell_result.h"

#include "core/base/version.h"
#include "core/kernels/dense_kernels.h"

namespace asnmf {

Origin Origin::ofThisProcess() {
  return {programVersion(), QString::fromStdString(simd::instructionSet())};
}

bool CellResult::hasUserScores() const {
  return !spilledScores.empty() || (!scores.empty() && !scores.begin()->second.byUser.empty());
}

std::vector<float> CellResult::userScores(const Measure& measure) const {
  const auto spilled = spilledScores.find(measure);
  return spilled != spilledScores.end() ? spilled->second->read() : scores.at(measure).byUser;
}

void CellResult::spillIfLarge(std::size_t mostBytesInMemory) {
  if (bytes() <= mostBytesInMemory) return;
  for (auto& [measure, score] : scores) {
    if (score.byUser.empty()) continue;
    auto spilled = SpilledFloats::spill(score.byUser);
    if (!spilled) return;
    spilledScores[measure] = std::move(spilled);
    score.byUser = std::vector<float>();
  }
}

CellResult CellResult::withoutUserScores() const {
  CellResult rest = *this;
  rest.spilledScores.clear();
  for (auto& [measure, score] : rest.scores) {
    score.byUser = std::vector<float>();
    score.ownErrors = std::vector<float>();
  }
  return rest;
}

std::size_t CellResult::bytes() const {
  std::size_t total = 0;
  for (const auto& [measure, score] : scores)
    total += 256 + (score.byUser.size() + score.ownErrors.size()) * sizeof(float);
  for (const auto& [measure, histogram] : histograms) total += histogram.parts.size() * sizeof(std::int64_t);
  // Spilled scores count for a tenth of their size, so that a store drops them eventually and frees their
  // disk space.
  for (const auto& [measure, spilled] : spilledScores)
    total += scores.at(measure).usersScored * sizeof(float) / 10;
  return total;
}

}  // namespace asnmf
