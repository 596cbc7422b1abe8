#pragma once

#include "core/evaluation/test_coverage.h"
#include "core/stability/bounds.h"
#include "core/tuning/tuning.h"

namespace asnmf {

// What one model achieved on one split.
struct CellResult {
  Scores scores;
  Resolution resolution;
  std::optional<BoundInputs> boundInputs;  // AS-NMF only.
  TestCoverage coverage;
  double fitSeconds = 0;
  double evaluateSeconds = 0;

  bool hasUserScores() const { return !scores.empty() && !scores.begin()->second.byUser.empty(); }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& [measure, score] : scores) total += 128 + score.byUser.size() * sizeof(float);
    return total;
  }
};

}  // namespace asnmf
