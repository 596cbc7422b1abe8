#pragma once

#include "core/running/trainer.h"
#include "core/study/results.h"
#include "core/study/study.h"

namespace asnmf {

// Gets the results so far after each cell and each group's tests. Called from any thread, one at a time.
using OnUpdate = std::function<void(const DatasetResults&)>;

// Throws Error at once for whatever would stop the study on this dataset: a split that it cannot
// have, a setting that does not apply, or a model that cannot fit in memory. Otherwise says how many cells
// can run concurrently.
int requireRunnable(const Study& study, const Dataset& dataset);

// Narrows the range of a search for the rank to what this machine's memory can hold of these data. The limit
// is then part of the study and of its results' keys. Returns a sentence where it does.
QString limitRankSearch(Study& study, const DatasetFacts& facts);

// Computes only these cells into the store, also those that a study file held. Throws Stopped.
DatasetResults runCells(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        std::vector<CellKey> keys, Trainer& trainer, const Progress& progress);

// Computes the missing cells that are no command's. With several datasets these go first, since a command may
// hang. What would stop the study is left for runStudy() to say.
DatasetResults runBeforeCommands(const Study& study, int index, const Dataset& dataset,
                                 DatasetResults results, Trainer& trainer, const Progress& progress,
                                 const OnUpdate& onUpdate = {});

// Which of the results that are current a run computes again.
enum class Rerun {
  AsNeeded,  // Those whose per-user scores a paired test needs, and those of a version with fewer metrics.
  AllSaved   // All that came from a file, and so have no per-user scores.
};

// Completes `results` for dataset number `index` of the study. A saved cell that has to run again keeps its
// resolved settings, even if the defaults have changed since. A cell that fails is listed in the results, and
// the rest go on. Throws Stopped, or Error when there is no result at all.
DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const OnUpdate& onUpdate = {},
                        Rerun rerun = Rerun::AsNeeded);

}  // namespace asnmf
