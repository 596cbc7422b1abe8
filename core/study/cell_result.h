#pragma once

#include "core/stability/bounds.h"
#include "core/tuning/tuning.h"

namespace asnmf {

// What one model achieved on one split.
struct CellResult {
  Scores scores;
  Resolution resolution;
  std::optional<BoundInputs> boundInputs;  // AS-NMF only.
  // Ratings: the share of test ratings whose user or item has no training data.
  double fallbackShare = 0;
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
