#pragma once

#include "core/stability/stability_results.h"

namespace asnmf {

inline constexpr int kReplacementTrials = 10;

// What a chart of the hold-outs runs along. The other of the two stays at its slider.
enum class HoldoutAxis { Rate, Rank };

// The first repeat at each of the study's rates, or at each of its ranks; a study of one rank is given some
// more around it. Here a rate is a share of the items, so it applies whatever the study's split.
std::vector<CellKey> holdoutsAlong(const Study& study, HoldoutAxis axis);
// The one that the sliders point at.
CellKey shownHoldout(const Study& study);
// Every rate, rank and repeat of the study.
std::vector<CellKey> allHoldouts(const Study& study);
// Those, and the further ranks of the chart.
std::vector<CellKey> reportedHoldouts(const Study& study);

// Measures those of `keys` that `results` lacks: fits AS-NMF on the rate's share of the items, and again with
// one of them replaced in each trial. Throws Error or Stopped.
void measureItemHoldouts(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                         StabilityResults& results, const Progress& progress,
                         const OnMeasured& onMeasured = {});

// Measures `keys`, which are current in `results`, again with the settings that they resolved.
void repeatItemHoldouts(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                        StabilityResults& results, const Progress& progress);

// The unobserved weight w is part of what a loss means, so a search must not choose it anew for each point of
// a curve. This fixes it at the user's value, or else at its default, which does not depend on the rank.
FitRequest withOneWeight(FitRequest request, const TrainingData& data);

}  // namespace asnmf
