#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"

namespace asnmf {

inline constexpr int kDefaultLargestSweptRank = 128;

// Fits AS-NMF at ranks 2, 4, 8, … up to `largestRank` or the matrix's shorter side. It sees only the training
// part of the first repeat at the shown rate. Goes on with the same sweep if `results` has begun it. Throws
// Error or Stopped.
void sweepRanks(const Study& study, const Dataset& dataset, int largestRank, DatasetResults& results,
                Trainer& trainer, const Progress& progress, const OnMeasured& onMeasured = {});

// Measures the ranks of a current sweep again, with the settings that it resolved.
RankSweep repeatSweep(const Dataset& dataset, const RankSweep& earlier, Trainer& trainer,
                      const Progress& progress);

// The rank with the best validation score.
const SweptRank& bestRank(const RankSweep& sweep);
// The smallest rank whose score the validation data cannot tell from the best.
const SweptRank& smallestRankLikeBest(const RankSweep& sweep);

}  // namespace asnmf
