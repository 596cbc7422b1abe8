#pragma once

#include "core/study/stability_results.h"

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

// The one behind the Compare charts' certificate at a rate; at the slider's, for a split without a rate.
CellKey lineHoldout(const Study& study, int rate);
// Those of the line that are yet to be tried. None without AS-NMF, or for ratings without a scale.
std::vector<CellKey> lineHoldoutsLacking(const Study& study, std::uint64_t contentHash,
                                         const StabilityResults& results);

// Whether it holds only what the Compare charts' line measures automatically.
bool holdsOnlyCertificates(const StabilityResults& results);

enum class HoldoutDepth {
  Certificate,  // One fit.
  Replacements  // And one more for each trial in which an item is replaced.
};

// Those of `keys` that are missing, less deep, or for another scale.
std::vector<CellKey> holdoutsLacking(const Study& study, std::uint64_t contentHash, std::vector<CellKey> keys,
                                     HoldoutDepth depth, const StabilityResults& results);

// Measures those: fits AS-NMF on the rate's share of the items. Throws Error or Stopped.
void measureItemHoldouts(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                         HoldoutDepth depth, StabilityResults& results, const Progress& progress,
                         const OnMeasured& onMeasured = {});

// Measures lineHoldoutsLacking(). The user did not ask for these, so a failure goes to
// results.holdoutFailures and is not thrown. Throws Stopped.
void measureLineHoldouts(const Study& study, const Dataset& dataset, StabilityResults& results,
                         const Progress& progress, const OnMeasured& onMeasured = {});

// Measures `keys`, which are current in `results`, again as deeply and with the settings that they resolved.
void repeatItemHoldouts(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                        StabilityResults& results, const Progress& progress);

// The unobserved weight w is part of what a loss means, so a search must not choose it anew for each point of
// a curve. This fixes it at the user's value, or else at its default, which does not depend on the rank.
FitRequest withOneWeight(FitRequest request, const TrainingData& data);

}  // namespace asnmf
