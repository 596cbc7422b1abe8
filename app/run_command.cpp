#include <QDir>

#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_options.h"
#include "core/base/text.h"
#include "core/report/churn_lines.h"
#include "core/report/compare_tables.h"
#include "core/report/table_formats.h"
#include "core/stability/churn.h"
#include "core/stability/reproduce.h"
#include "core/study/runner.h"
#include "core/study/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/export/study_folder.h"

namespace asnmf {
namespace {

// Enough to share a split between its models; only churn returns to a fit, and refits one that is gone.
constexpr std::size_t kRunCacheBytes = 100'000'000;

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
  for (const auto& [key, cell] : saved.cells) {
    if (cell.stale) continue;
    ++compared;
    const Scores& again = rerun.current(key)->scores;
    for (const auto& [measure, score] : cell.result->scores) {
      const auto other = again.find(measure);
      largest = std::max(largest, std::abs(score.value - (other == again.end() ? 0 : other->second.value)));
    }
  }
  printReproduced(saved.facts, compared, "saved result", largest);
}

// Repeats the stability measurements that a study holds, and adds the churn that its line needs.
void runStability(Document& document, int index, const Dataset& dataset, Trainer& trainer,
                  const Progress& progress) {
  const Study& study = document.study;
  DatasetResults& results = document.results[index];
  const Reproduction again = reproduceStability(study, index, dataset, results, trainer, progress);
  printReproduced(results.facts, again.repeated, "stability measurement", again.largestDifference);
  if (!isChurnLine(document.view.line)) return;
  measureChurn(study, dataset, cellsLackingChurn(study, index, results), results, trainer, progress);
}

void requireSavedResults(const Document& document, int index) {
  const QString path = missingFileOf(document.study.data[index]);
  if (!document.results[index].isComplete(document.study, index)) {
    throw Error(QString("%1 is missing, and the study does not hold every result. Open the study in the "
                        "window to locate the file.")
                    .arg(path));
  }
  printNote(QString("%1 is missing, so its saved results are written without retraining.").arg(path));
}

void runAndWrite(StudyOptions& options, const QString& folder) {
  const Progress progress = consoleProgress();
  auto [document, datasets, fromStudyFile] = options.load(progress);
  const Study& study = document.study;
  // Whatever would stop the run at its end stops it now.
  checkExportStyle(document.view.style);
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (study.cells(index).empty()) throw Error("The study has no model to run.");
    if (!datasets[index]) {
      requireSavedResults(document, index);
      continue;
    }
    requireRunnable(study, *datasets[index]);
  }

  Trainer trainer(kRunCacheBytes);
  trainer.cells().keepIn(QDir(folder).filePath("unfinished"));
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (!datasets[index]) continue;
    const DatasetResults saved = document.results[index];
    DatasetResults start = saved;
    // Cells from a file have no per-user scores, so without their tests they all run again.
    start.tests.clear();
    document.results[index] = runStudy(study, index, *datasets[index], start, trainer, progress);
    if (fromStudyFile) reportReproduction(saved, document.results[index]);
    runStability(document, index, *datasets[index], trainer, progress);
  }

  progress.report("Writing figures and tables");
  writeStudyFolder(document, folder);
  trainer.cells().discardFolder();
  for (int index = 0; index < std::ssize(datasets); ++index)
    printLine(toMarkdown(chartsTable(document, index)));
}

}  // namespace

void addRunCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "run", "Train and compare the models, and write results, figures, tables and a report");
  const auto folder = std::make_shared<std::string>();
  command->add_option("--out", *folder, "The folder to write to. An interrupted run resumes from it")
      ->required()
      ->type_name("DIR");
  const auto options = std::make_shared<StudyOptions>(*command);
  options->addComparisonOptions();
  options->addOutsideOptions();
  options->addFigureOptions();
  command->footer(
      "Examples:\n"
      "  asnmf run sample --out results\n"
      "  asnmf run ml-100k --models as-nmf,wmf --rates 80 --rank 16,32,64 --out ranks\n"
      "  asnmf run results/study.asnmf --width 85 --height 70 --out one-column");
  command->callback([options, folder] { runAndWrite(*options, QString::fromStdString(*folder)); });
}

}  // namespace asnmf
