#pragma once

#include "core/running/trainer.h"
#include "core/study/study.h"

namespace asnmf {

// `training` without a seeded random 1% of its pairs: at least one, unless that leaves none.
TrainingData withoutOnePercent(const TrainingData& training, std::uint64_t seed);

// Trains a built-in model again with the rank and settings of its first fit. `use` gets the split as the
// refit saw it, and the refit.
void withRefit(Refit refit, const Split& split, const FitRequest& request, const Resolution& resolved,
               const Progress& progress, const std::function<void(const Split&, const FittedModel&)>& use);

}  // namespace asnmf
