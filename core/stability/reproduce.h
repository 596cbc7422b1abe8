#pragma once

#include "core/study/results.h"
#include "core/study/trainer.h"

namespace asnmf {

struct Reproduction {
  int repeated = 0;
  double largestDifference = 0;  // Of a loss, a churn, a score or an agreement.
};

// Measures again all in results.stability that the study shows, with the settings that were resolved then,
// and replaces it. Throws Error or Stopped.
Reproduction reproduceStability(const Study& study, int index, const Dataset& dataset,
                                DatasetResults& results, Trainer& trainer, const Progress& progress);

}  // namespace asnmf
