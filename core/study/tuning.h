#pragma once

#include "core/models/model.h"

namespace asnmf {

// Fits a model may try, the same for every model.
inline constexpr int kTuningBudget = 13;

struct Trial {
  Settings settings;  // With the iterations at which it scored best.
  double score = 0;   // validationMeasure() on the validation part.
  bool chosen = false;
};

// Searches a grid around the model's defaults on a tenth of `training`. Settings in `options` stay as they
// are. Returns what was tried, in order; nothing for a model with nothing to tune.
std::vector<Trial> tune(const Model& model, const TrainingData& training, const FitOptions& options,
                        const Progress& progress);

}  // namespace asnmf
