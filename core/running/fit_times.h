#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"

namespace asnmf {

// Stores a FitTime for every built-in model whose shown cell is current. The cells' own times cannot
// be compared, since cells share the processor. So each model is fitted again with its resolved settings,
// while no other fit of the process runs. Throws Error or Stopped.
void timeFits(const Study& study, const Dataset& dataset, DatasetResults& results, Trainer& trainer,
              const Progress& progress);

}  // namespace asnmf
