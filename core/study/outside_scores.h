#pragma once

#include "core/evaluation/metrics.h"
#include "core/study/study.h"

namespace asnmf {

// Reads a user,item,score file and evaluates it under each protocol that its rows allow. Throws Error when
// a row is wrong or they allow none.
Scores evaluateOutside(const OutsideScores& outside, const Dataset& dataset, const Split& split,
                       const std::vector<int>& ks, const Progress& progress);

}  // namespace asnmf
