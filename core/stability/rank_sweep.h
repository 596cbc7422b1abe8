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

// Measures the ranks of a sweep again, with the settings that it resolved.
RankSweep repeatSweep(const Dataset& dataset, const RankSweep& earlier, Trainer& trainer,
                      const Progress& progress);

// Null until the first rank is scored for this study and these data.
std::shared_ptr<const ValidationCurve> curveOf(const Study& study, const DatasetResults& results);

// Scores those ranks alone: as far as `rank` in any case, and on while they gain. Beyond the first above
// `rank` they must also be quick. Goes on with the curve that `results` holds. Throws Error or Stopped.
void traceCurve(const Study& study, const Dataset& dataset, int rank, DatasetResults& results,
                Trainer& trainer, const Progress& progress, const OnMeasured& onMeasured = {});

}  // namespace asnmf
