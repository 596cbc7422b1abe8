#pragma once

#include "core/base/spilled_floats.h"
#include "core/bounds/betting.h"
#include "core/bounds/bounds.h"
#include "core/evaluation/test_coverage.h"
#include "core/study/fit_request.h"

namespace asnmf {

// What computed a result. Another one may round otherwise, or have other defaults.
struct Origin {
  QString version;
  QString instructionSet;  // Empty where it was not recorded.

  static Origin ofThisProcess();
};

// What one model achieved on one split.
struct CellResult {
  static constexpr const char* kKind = "cell";

  CellRequest request;
  Scores scores;
  Resolution resolution;
  std::optional<BoundInputs> boundInputs;  // Of a model that has bounds.
  TestCoverage coverage;
  double fitSeconds = 0;
  double evaluateSeconds = 0;

  // On the new-users split: what certifies each measure within [0, 1], at any δ.
  std::map<Measure, UnitHistogram> histograms = {};

  // The rest of its time, and its share of the wall clock. All are 0 for one that was saved without them.
  double splitSeconds = 0;
  double searchSeconds = 0;
  double boundSeconds = 0;
  double wallSeconds = 0;

  Origin origin = {};
  // Each takes the place of a Score::byUser.
  std::map<Measure, std::shared_ptr<const SpilledFloats>> spilledScores = {};

  // These two are false for one that was saved before the subsets or some metric were added.
  bool hasSubsets() const { return coverage.limits.leastHeadCount > 0; }
  bool hasEveryMetric() const { return hasSubsets() && coversAllMetrics(scores); }
  bool hasUserScores() const;
  // Score::byUser, wherever it is.
  std::vector<float> userScores(const Measure& measure) const;
  // Moves them out of memory. A study has dozens of cells, whose scores would together outweigh the data.
  void spillIfLarge(std::size_t mostBytesInMemory = 4'000'000);
  CellResult withoutUserScores() const;
  std::size_t bytes() const;
};

}  // namespace asnmf
