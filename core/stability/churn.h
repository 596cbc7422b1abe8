#pragma once

#include "core/study/results.h"
#include "core/study/trainer.h"

namespace asnmf {

// For each K, the mean share of a user's top K under `before` that is not in their top K under `after`. Both
// lists leave out `training`. Users count if they have training data and an item left to recommend.
std::vector<double> topListChurn(const Scorer& before, const Scorer& after, const SparseMatrix& training,
                                 const std::vector<int>& ks, const Progress& progress = {});

// `training` without a seeded random 1% of its pairs: at least one, unless that leaves none.
TrainingData withoutOnePercent(const TrainingData& training, std::uint64_t seed);

// The built-in models' cells of dataset number `index` whose churn is missing or out of date.
std::vector<CellKey> cellsLackingChurn(const Study& study, int index, const DatasetResults& results);

// Measures churn and seed churn for built-in models' cells, into results.stability. A cell that `results`
// holds lends its settings. Throws Error or Stopped.
void measureChurn(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                  DatasetResults& results, Trainer& trainer, const Progress& progress,
                  const OnMeasured& onMeasured = {});

}  // namespace asnmf
