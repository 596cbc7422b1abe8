#pragma once

#include "core/study/results.h"
#include "core/study/trainer.h"

namespace asnmf {

class Journal;

struct RunOptions {
  // Gets the results so far after each cell and each group's tests. Called from any thread, one at a time.
  std::function<void(const DatasetResults&)> onUpdate = {};
  // Where finished cells are kept, so that an interrupted run can resume.
  const Journal* journal = nullptr;
};

// Throws Error at once if a model of the study cannot fit in memory; otherwise says how many cells can run
// side by side.
int requireMemory(const Study& study, const DatasetFacts& facts);

// Fills in the missing cells that the trainer remembers, which takes no time.
void recallCells(const Study& study, int index, DatasetResults& results, Trainer& trainer);

// Completes `results` for dataset number `index` of the study. A saved cell that has to run again keeps its
// resolved settings, even if the defaults have changed since. Throws Error or Stopped.
DatasetResults runStudy(const Study& study, int index, const Dataset& dataset, DatasetResults results,
                        Trainer& trainer, const Progress& progress, const RunOptions& options = {});

}  // namespace asnmf
