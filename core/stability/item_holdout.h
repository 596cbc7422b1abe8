#pragma once

#include "core/study/results.h"

namespace asnmf {

inline constexpr int kReplacementTrials = 10;

// The one behind the Compare charts' certificate at a rate; at the slider's, for a split without a rate.
CellKey lineHoldout(const Study& study, int rate);
// Those of the line that are yet to be tried. None without AS-NMF, or for ratings without a scale.
std::vector<CellKey> lineHoldoutsLacking(const Study& study, const DatasetResults& results);

// Whether it holds only what the Compare charts' line measures automatically.
bool holdsOnlyCertificates(const ResultStore& store);

enum class HoldoutDepth {
  Certificate,  // One fit.
  Replacements  // And one more for each trial in which an item is replaced.
};

// Those of `keys` that are missing, less deep, or for another scale.
std::vector<CellKey> holdoutsLacking(const Study& study, std::vector<CellKey> keys, HoldoutDepth depth,
                                     const DatasetResults& results);

// Measures those: fits AS-NMF on the rate's share of the items. Throws Error or Stopped.
void measureItemHoldouts(const Study& study, const Dataset& dataset, std::vector<CellKey> keys,
                         HoldoutDepth depth, DatasetResults& results, const Progress& progress,
                         const OnMeasured& onMeasured = {});

// Measures lineHoldoutsLacking(). The user did not ask for these, so a failure is stored and
// not thrown. Throws Stopped.
void measureLineHoldouts(const Study& study, const Dataset& dataset, DatasetResults& results,
                         const Progress& progress, const OnMeasured& onMeasured = {});

// Measures `keys`, which are current in `results`, again as deeply and with the settings that they resolved.
void repeatItemHoldouts(const Study& study, const Dataset& dataset, const std::vector<CellKey>& keys,
                        DatasetResults& results, const Progress& progress);

// The unobserved weight w is part of what a loss means, so a search must not choose it anew for each point of
// a curve. This fixes it at the user's value, or else at its default, which does not depend on the rank.
FitRequest withOneWeight(FitRequest request, const TrainingData& data);

}  // namespace asnmf
