#pragma once

#include "core/evaluation/listed_scorer.h"
#include "core/evaluation/metrics.h"
#include "core/study/study.h"

namespace asnmf {

// Reads the model's user,item,score file, or that of one of its refits. Throws Error when a row is wrong, the
// file is for another split, or it or the data have changed.
ListedScorer readOutsideScores(const OutsideScores& outside, std::optional<Refit> refit,
                               const Dataset& dataset, const Split& split, const Progress& progress);

// Reads its file and evaluates it under each protocol that its rows allow. Throws Error when
// a row is wrong or they allow none.
Scores evaluateOutside(const OutsideScores& outside, const Dataset& dataset, const Split& split,
                       const std::vector<int>& ks, const Progress& progress,
                       std::optional<Protocol> only = {});

}  // namespace asnmf
