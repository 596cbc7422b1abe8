#pragma once

#include "core/report/analysis/analysis_csv.h"
#include "core/running/trainer.h"

namespace asnmf {

// A study file holds no per-user scores, so this runs the chosen cells again where they came from one.
// Throws Error or Stopped.
Document withUserScores(Document document, const std::vector<DatasetPtr>& datasets,
                        const PerUserChoice& choice, Trainer& trainer, const Progress& progress);

}  // namespace asnmf
