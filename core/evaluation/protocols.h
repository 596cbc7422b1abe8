#pragma once

#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/models/fitted_model.h"

namespace asnmf {

inline constexpr int kSampledNegatives = 99;

// The users with both training and test data.
std::vector<Index> scoredUsers(const Split& split);

// The items, ascending, that a user's test items are ranked against under the sampled protocol.
std::vector<Index> sampledNegatives(const Split& split, Index user);

// Each leaves out the measures for which the scorer lacks any score: none is ever a mean over fewer users.
Scores scoreSampled(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                    const Progress& progress);
// The full protocol and, where the split allows it, full-shared.
Scores scoreFull(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                 const Progress& progress);
Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress);

}  // namespace asnmf
