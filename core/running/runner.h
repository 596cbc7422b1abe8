#pragma once

#include "core/running/cell_order.h"
#include "core/running/trainer.h"
#include "core/running/workload.h"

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

// One of the study's datasets, with the results that a run adds to.
struct RunTarget {
  int index;
  const Dataset& dataset;
  DatasetResults& results;
  OnUpdate onUpdate = {};
  // Is called in place of throwing what stops this dataset, and then the others go on.
  std::function<void(const std::exception_ptr&)> onFailure = {};
};
// Those of `datasets` that are there.
std::vector<RunTarget> targetsOf(Document& document, const std::vector<DatasetPtr>& datasets);

// Computes only the part's cells into the store, also those that a study file held. Returns how many the part
// has. Throws Stopped.
std::int64_t runPart(const Study& study, StudyPart part, const std::vector<RunTarget>& targets,
                     Trainer& trainer, const Progress& progress);

// Which of the results that are current a run computes again.
enum class Rerun {
  AsNeeded,  // Those whose per-user scores a paired test needs, and those of a version with fewer metrics.
  AllSaved   // All that came from a file, and so have no per-user scores.
};

// Completes the targets' results. A saved cell that has to run again keeps its resolved settings, even if the
// defaults have changed since. A cell that fails is listed in the results, and the rest go on. `work` may
// hold steps that follow. Throws Stopped, or Error when a dataset has no result at all.
void runStudy(const Study& study, const std::vector<RunTarget>& targets, Trainer& trainer, Workload& work,
              Rerun rerun = Rerun::AsNeeded);
// The same for dataset number `index` alone.
DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const OnUpdate& onUpdate = {},
                        Rerun rerun = Rerun::AsNeeded);

}  // namespace asnmf
