#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/running/trainer.h"
#include "core/study/study.h"

namespace asnmf {

struct SolverRun {
  struct Step {
    int iteration;
    double seconds;  // Of training so far, without the time that measuring took.
    double objective;
    double validation;
  };

  Settings settings;  // As resolved.
  std::vector<Step> steps = {};
};

// AS-NMF under each of its solvers, on the shown split's training part, and scored on its validation part.
struct Convergence {
  Task task = Task::Ranking;
  QString colour = {};
  QString description = {};
  std::vector<SolverRun> runs = {};
  bool complete = false;
};

// Calls `onStep` with the state so far after each measured iteration. Uses the study's settings without
// tuning. Throws Error or Stopped.
Convergence measureConvergence(Trainer& trainer, const Dataset& dataset, const Study& study,
                               const Progress& progress = {},
                               const std::function<void(const Convergence&)>& onStep = {});

enum class ConvergenceAxis { Iteration, Seconds };

Figure objectiveFigure(const Convergence& convergence, ConvergenceAxis axis);
Figure validationFigure(const Convergence& convergence, ConvergenceAxis axis);
Table convergenceTable(const Convergence& convergence);

}  // namespace asnmf
