#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"

namespace asnmf {

struct Reproduction {
  int repeated = 0;
  double largestDifference = 0;  // Of a loss, a churn, a score or an agreement.
};

// Measures again all of stability that the study shows, with the settings that were resolved then,
// and replaces it. The churn of an outside model whose files are gone is kept. Throws Error or Stopped.
Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress);

}  // namespace asnmf
