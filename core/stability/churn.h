#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"

namespace asnmf {

// Whether the cell's model is built in, or an outside model with scores after either refit, whose files are
// still there.
bool canMeasureChurn(const Study& study, int index, const CellKey& key);

// The cells of dataset number `index` whose churn can be measured, and is missing, out of date or without the
// users' own values.
std::vector<CellKey> cellsLackingChurn(const Study& study, int index, const DatasetResults& results);

// Measures churn and seed churn for these cells, into results.store. It reuses the resolved settings of
// an earlier measurement or cell in `results`. Throws Error or Stopped.
void measureChurn(const Study& study, int index, const Dataset& dataset, std::vector<CellKey> keys,
                  DatasetResults& results, Trainer& trainer, const Progress& progress,
                  const OnMeasured& onMeasured = {});

}  // namespace asnmf
