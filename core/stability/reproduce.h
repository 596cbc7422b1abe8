#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"

namespace asnmf {

// Those of a dataset's measurements that are current, and that the study's figures and files show.
struct ShownMeasurements {
  ShownMeasurements(const Study& study, int index, const DatasetResults& results);

  int count() const { return static_cast<int>(holdouts.size() + churn.size()) + (sweep ? 1 : 0); }
  // How many of them `other` does not show.
  int countMissingFrom(const ShownMeasurements& other) const;

  std::map<CellKey, FitRequest> holdouts;
  std::map<CellKey, std::pair<FitRequest, std::vector<int>>> churn;  // With the list lengths, ascending.
  std::optional<FitRequest> sweep;
};

struct Reproduction {
  int repeated = 0;
  double largestDifference = 0;  // Of a loss, a churn, a score or an agreement.
};

// Measures again all in results.stability that the study shows, with the settings that were resolved then,
// and replaces it. The churn of an outside model whose files are gone is kept. Throws Error or Stopped.
Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress);

}  // namespace asnmf
