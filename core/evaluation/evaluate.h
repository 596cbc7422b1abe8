#pragma once

#include "core/evaluation/tasks.h"

namespace asnmf {

// Every protocol, or only the one for ranking that is named, and every metric that applies to the split, at
// each K. Throws Error when no user has both training and test data.
Scores evaluate(const Split& split, const FittedModel& model, const std::vector<int>& ks,
                const Progress& progress = {}, std::optional<Protocol> only = {});
// The same for scores that are final: ratings are in the file's units.
Scores evaluateScores(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                      const Progress& progress = {}, std::optional<Protocol> only = {});

// One measure alone. Throws Error when nobody can be scored.
Score validationScore(const Split& validation, const FittedModel& model, const Measure& measure,
                      const Progress& progress = {});

}  // namespace asnmf
