#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_arguments.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/figures/table_formats.h"
#include "core/report/analysis/analyses.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/stability_figures.h"
#include "core/running/runner.h"
#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/reproduce.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/study_folder.h"

namespace asnmf {
namespace {

// Enough to share a split between its models, and their fits with a blend. Churn refits one that is gone.
std::size_t cacheBytesFor(const Study& study) {
  return study.models.contains(kBlendModel) ? 1'000'000'000 : 100'000'000;
}

void printReproduced(const DatasetFacts& facts, int count, const QString& noun, double largestDifference) {
  if (count == 0) return;
  printNote(QString("%1: %2 reproduced %3.")
                .arg(facts.name, formatCount(count, noun),
                     largestDifference == 0 ? QString("exactly")
                                            : "to within " + formatNumber(largestDifference, 2)));
}

void reportReproduction(const DatasetResults& saved, const DatasetResults& rerun) {
  int compared = 0;
  double largest = 0;
  QStringList kept;
  for (const auto& [key, cell] : saved.cells) {
    if (cell.stale) continue;
    if (!rerun.current(key)->hasUserScores()) {
      kept.append(modelLabel(key.model));
      continue;
    }
    ++compared;
    const Scores& again = rerun.current(key)->scores;
    for (const auto& [measure, score] : cell.result->scores) {
      const auto other = again.find(measure);
      largest = std::max(largest, std::abs(score.value - (other == again.end() ? 0 : other->second.value)));
    }
  }
  printReproduced(saved.facts, compared, "saved result", largest);
  kept.removeDuplicates();
  if (kept.isEmpty()) return;
  printNote(QString("%1: the scores of %2 could not be had again, so the saved results are kept unchecked.")
                .arg(saved.facts.name, joinWithAnd(kept)));
}

double guessedCostOfLine(const Document& document, const RunTarget& target) {
  const Study& study = document.study;
  const bool isChurn = isChurnLine(document.view.line);
  if (!isChurn && !showsCertificates(document.view.line)) return 0;
  double cost = 0;
  for (const CellKey& key : isChurn ? cellsLackingChurn(study, target.index, target.results)
                                    : lineHoldoutsLacking(study, target.results)) {
    if (study.modelOf(key.model) != nullptr)
      cost += (isChurn ? 2 : 1) * guessedCost(study.fitRequest(target.dataset, key), target.dataset);
  }
  return cost;
}

// Measures what the line over the bars needs. Returns why a command failed, which must not cost the other
// results.
QStringList measureLine(Document& document, int index, const Dataset& dataset, Trainer& trainer,
                        const Progress& progress) {
  const Study& study = document.study;
  DatasetResults& results = document.results[index];
  if (showsCertificates(document.view.line) && study.hasBounds()) {
    measureLineHoldouts(study, dataset, results, progress);
    if (const QString reason = whyNoCertificate(document, index); !reason.isEmpty())
      printNote(results.facts.name + ": " + reason +
                (study.observedValues() ? "" : " Declare it with --scale LOW,HIGH."));
  }
  if (!isChurnLine(document.view.line)) return {};
  try {
    measureChurn(study, index, dataset, cellsLackingChurn(study, index, results), results, trainer, progress);
  } catch (const Error& error) {
    if (study.commands.empty()) throw;
    return {error.message()};
  }
  return {};
}

void requireSavedResults(const Document& document, int index) {
  const QString path = missingFileOf(document.study.data[index]);
  const DatasetResults& results = document.results[index];
  if (results.countMissing(document.study, index) > std::ssize(results.failures) ||
      results.tests.size() < groupsOf(document.study).size()) {
    throw Error(QString("%1 is missing, and the study lacks results or has some that are out of date. Open "
                        "the study in the "
                        "window to locate the file.")
                    .arg(path));
  }
  printNote(QString("%1 is missing, so its saved results are written without retraining.").arg(path));
}

// Fail before training on anything that would fail after it.
void requireCompletable(const Document& document, const std::vector<DatasetPtr>& datasets) {
  const Study& study = document.study;
  checkExportStyle(document.view.style);
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (study.cells(index).empty()) throw Error("The study has no model to run.");
    if (!datasets[index]) {
      requireSavedResults(document, index);
      continue;
    }
    requireRunnable(study, *datasets[index]);
  }
}

void runOnePart(StudyArguments& arguments, const Progress& progress) {
  Document& document = arguments.document;
  const StudyPart part = StudyPart::parse(arguments.text("--part"));
  const StudyFolder folder(arguments.text("--out"), StudyFolder::Part::Comparison, document,
                           OutputFolder::Lock::Shared);
  printNotes(folder.resume(document));
  Trainer trainer(cacheBytesFor(document.study));
  const std::int64_t count =
      runPart(document.study, part, targetsOf(document, arguments.datasets), trainer, progress);
  document.requireNoFailure();
  printNote(
      QString("Part %1 of %2 is done: %3. When all parts have ended, run the same command without --part.")
          .arg(part.number)
          .arg(part.count)
          .arg(formatCount(count, "result")));
}

// The wall-clock time of the rows of timings.csv that are new since `before`.
double secondsOfNewCells(const Document& document, const std::vector<DatasetResults>& before) {
  double seconds = 0;
  for (int index = 0; index < std::ssize(before); ++index) {
    for (const CellKey& key : document.study.cells(index)) {
      const CellResult* cell = document.results[index].current(key);
      if (cell != nullptr && cell != before[index].current(key)) seconds += cell->wallSeconds;
    }
  }
  return seconds;
}

void runAndWrite(StudyArguments& arguments, const Progress& progress, Stopwatch& stopwatch) {
  Document& document = arguments.document;
  const std::vector<DatasetPtr>& datasets = arguments.datasets;
  const Study& study = document.study;
  StudyFolder folder(arguments.text("--out"), StudyFolder::Part::Comparison, document);
  const std::vector<DatasetResults> saved = document.results;
  QStringList unmeasured;
  printNotes(folder.resume(document));
  Trainer trainer(cacheBytesFor(document.study));
  const Rerun rerun =
      arguments.fromStudyFile || document.view.perUserFile ? Rerun::AllSaved : Rerun::AsNeeded;
  const std::vector<DatasetResults> resumed = document.results;
  const std::vector<RunTarget> targets = targetsOf(document, datasets);
  Workload work(progress);
  std::map<int, int> lineSteps;
  for (const RunTarget& target : targets)
    lineSteps[target.index] = work.add({}, guessedCostOfLine(document, target));
  RunTimes times{.loading = stopwatch.lap()};

  runStudy(study, targets, trainer, work, rerun);
  times.other = std::max(0.0, stopwatch.lap() - secondsOfNewCells(document, resumed));
  for (const RunTarget& target : targets) {
    const Progress ofLine = work.begin(lineSteps[target.index]);
    if (arguments.fromStudyFile) {
      reportReproduction(saved[target.index], target.results);
      const Reproduction again =
          reproduceStability(study, target.index, target.dataset, target.results, trainer, ofLine);
      printReproduced(target.results.facts, again.repeated, "stability measurement", again.largestDifference);
    }
    unmeasured += measureLine(document, target.index, target.dataset, trainer, ofLine);
    times.stability += work.end(lineSteps[target.index]);
  }

  folder.setRunTimes(times);
  printNotes(folder.write(document, datasets, arguments.csvText(), progress) << document.mixedOrigins());
  for (int index = 0; index < std::ssize(datasets); ++index)
    printLine(toMarkdown(chartsTable(document, index)));
  printLine(toMarkdown(mainTable(document)));
  for (const QString& verdict : bestModelVerdicts(document)) printLine(verdict.toUtf8());
  printNotes(unmeasured);
  document.requireNoFailure();
  if (!unmeasured.isEmpty()) throw Error("Some churn is missing. The other results are written.");
}

}  // namespace

void addRunCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "run", "Train and compare the models, and write results, figures, tables and a report");
  const auto arguments = std::make_shared<StudyArguments>(*command);
  arguments->addText("--out", "DIR", "The folder to write to. An interrupted run resumes from it")
      ->required();
  arguments->addText("--part", "I/N",
                     "Compute only this share of the results, beside the other parts. A run without it then "
                     "writes the outputs");
  arguments->addComparisonOptions();
  arguments->addOutsideOptions();
  arguments->addAnalysisOptions();
  arguments->addFigureOptions();
  arguments->addExactIdsOption();
  command->footer(
      "Examples:\n"
      "  asnmf run sample --out results\n"
      "  asnmf run ml-100k --models as-nmf,wmf --rates 80 --rank 16,32,64 --out ranks\n"
      "  asnmf run results/study.asnmf --width 85 --height 70 --out one-column");
  command->callback([arguments] {
    Stopwatch stopwatch;
    const Progress progress = consoleProgress();
    arguments->load(progress);
    requireCompletable(arguments->document, arguments->datasets);
    if (arguments->isGiven("--part")) return runOnePart(*arguments, progress);
    runAndWrite(*arguments, progress, stopwatch);
  });
}

}  // namespace asnmf
