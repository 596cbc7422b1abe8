#include "core/explore/convergence.h"

#include <algorithm>

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/evaluation/evaluate.h"
#include "core/models/factor_model.h"
#include "core/report/common/compare_text.h"

namespace asnmf {
namespace {

// Validation can cost more than an iteration, so the flat end of a curve is measured less often.
bool isMeasured(int iteration, int last) {
  return iteration <= 20 || iteration == last || iteration % std::max(5, last / 40) == 0;
}

QString solverLabel(const SolverRun& run) {
  return run.settings["solver"] == "multiplicative" ? "Multiplicative updates" : "Coordinate descent";
}

QString validationLabel(const Convergence& convergence) {
  return measureLabel(infoOf(convergence.task).leading);
}

QString unfinishedStamp(const Convergence& convergence) {
  return convergence.complete || convergence.runs.empty() ? "" : "Partial: the solvers have not finished.";
}

Figure curves(Figure figure, const Convergence& convergence, ConvergenceAxis axis,
              double SolverRun::Step::*value) {
  figure.subtitle = convergence.description;
  figure.stamp = unfinishedStamp(convergence);
  figure.x.title = axis == ConvergenceAxis::Iteration ? "Iteration" : "Training time (s)";
  for (const SolverRun& run : convergence.runs) {
    const bool first = figure.series.empty();
    Series series{.name = solverLabel(run),
                  .kind = Series::Kind::Line,
                  .colour = first ? convergence.colour : QString(),
                  .stroke = first ? Series::Stroke::Solid : Series::Stroke::Dashed,
                  .showMarkers = run.steps.size() == 1};
    for (const SolverRun::Step& step : run.steps) {
      series.points.push_back(
          {axis == ConvergenceAxis::Iteration ? step.iteration : step.seconds, step.*value});
    }
    figure.series.push_back(std::move(series));
  }
  return figure;
}

}  // namespace

Convergence measureConvergence(Trainer& trainer, const Dataset& dataset, const Study& study,
                               const Progress& progress,
                               const std::function<void(const Convergence&)>& onStep) {
  const FactorModel& model = factorModelNamed(study.boundedModel());
  const auto split = trainer.split(dataset, study.splitSpec(study.shownRate(), study.seed), progress);
  const Split validation = wholeValidationSplit(dataset, split->train, split->spec, 0);
  const TrainingData& data = validation.train;
  const FitRequest request = study.fitRequest(dataset, study.shownCell(study.boundedModel()));
  FitOptions options{study.choosesRank() ? trainer.fit(dataset, request, nullptr, progress)->resolution.rank
                                         : study.chartRank,
                     static_cast<std::uint64_t>(study.seed), study.settingsOf(study.boundedModel())};
  requireMemory(model, data.users(), data.items(), data.byUser.entries(), options);
  const MemoryReservation memory(
      bytesToTrain({study.boundedModel(), options.rank, 0, options.settings}, data), progress);

  Convergence convergence{study.task, model.identity().colour};
  convergence.description =
      QString("%1, AS-NMF at rank %2, %3 less its validation part")
          .arg(datasetLabel(DatasetFacts::of(dataset)), formatCount(options.rank),
               (usesRate(study.split) ? rateLabel(study, study.shownRate()) + ' ' : QString()) +
                   nameOf(study.split) + " split");
  for (const QString& solver : model.settingNamed("solver").choices) {
    options.settings["solver"] = solver;
    SolverRun& run =
        convergence.runs.emplace_back(SolverRun{model.resolve(data, options.rank, options.settings)});
    const int last = run.settings["iterations"].toInt();
    double seconds = 0;
    Stopwatch sinceMeasuring;
    options.onIteration = [&](const Iteration& iteration) {
      if (!isMeasured(iteration.number, last)) return true;
      seconds += sinceMeasuring.seconds();
      run.steps.push_back({iteration.number, seconds, iteration.objective(),
                           validationScore(validation, *model.fitted(iteration.snapshot()),
                                           infoOf(study.task).leading, progress.silent())
                               .value});
      if (onStep) onStep(convergence);
      sinceMeasuring = {};
      return true;
    };
    model.fit(data, options, progress);
  }
  convergence.complete = true;
  return convergence;
}

Figure objectiveFigure(const Convergence& convergence, ConvergenceAxis axis) {
  return curves(
      {.name = "convergence-objective", .title = "Objective", .y = {"Weighted squared error plus ridge"}},
      convergence, axis, &SolverRun::Step::objective);
}

Figure validationFigure(const Convergence& convergence, ConvergenceAxis axis) {
  return curves(
      {.name = "convergence-validation", .title = "Validation score", .y = {validationLabel(convergence)}},
      convergence, axis, &SolverRun::Step::validation);
}

Table convergenceTable(const Convergence& convergence) {
  Table table{"convergence",
              "After the last iteration",
              "Both solvers use the same seed and minimise the same objective, without tuning, refit or "
              "popularity factor. Times leave out the measuring, and grow while other work runs.",
              {"Solver", "w", "λ", "Iterations", "Seconds", "Objective",
               "Validation " + validationLabel(convergence)}};
  table.stamp = unfinishedStamp(convergence);
  const auto cell = [](double value, int digits) { return TableCell{formatNumber(value, digits), value}; };
  for (const SolverRun& run : convergence.runs) {
    if (run.steps.empty()) continue;
    const SolverRun::Step& last = run.steps.back();
    table.rows.push_back({{solverLabel(run)},
                          cell(run.settings["weight"].toDouble(), 3),
                          cell(run.settings["lambda"].toDouble(), 3),
                          {formatCount(last.iteration), last.iteration},
                          cell(last.seconds, 2),
                          cell(last.objective, 6),
                          cell(last.validation, 4)});
  }
  return table;
}

}  // namespace asnmf
