#pragma once

#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/evaluation/scorer.h"
#include "core/models/model.h"

namespace asnmf {

// Every protocol and metric that applies to the split, at each K. Throws Error when no user has both
// training and test data.
Scores evaluate(const Split& split, const Fit& fit, const std::vector<int>& ks,
                const Progress& progress = {});
Scores evaluate(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                const Progress& progress = {});

// What settings are chosen by, on a validation split: full NDCG@20 for ranking, RMSE for ratings.
Measure validationMeasure(Task task);
double validationScore(const Split& validation, const Fit& fit, const Progress& progress = {});

}  // namespace asnmf
