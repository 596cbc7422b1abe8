#include "app/commands.h"
#include "app/console.h"
#include "app/study_arguments.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/rank_figures.h"
#include "core/report/stability/stability_figures.h"
#include "core/running/runner.h"
#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/rank_sweep.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/study_folder.h"

namespace asnmf {
namespace {

// Churn returns to every fit of the study, and refits one that the cache has lost.
constexpr std::size_t kStabilityCacheBytes = 500'000'000;

// What the options say; or else what the interrupted command that left `document` was asked for.
MeasurementPlan planOf(const StudyArguments& arguments) {
  const Document& document = arguments.document;
  const QStringList usual = document.study.hasBounds() ? QStringList{"loss", "churn"} : QStringList{"churn"};
  MeasurementPlan plan = document.unfinished.value_or(MeasurementPlan{usual, kDefaultLargestSweptRank});
  if (arguments.isGiven("--largest-rank"))
    plan.largestRank = parseWhole(arguments.text("--largest-rank"), "--largest-rank");
  if (arguments.isGiven("--measure")) plan.names = parseWords(arguments.text("--measure"));
  const QStringList known{"certificate", "loss", "loss-by-rank", "churn", "rank-sweep"};
  for (const QString& name : plan.names.isEmpty() ? QStringList{""} : plan.names) {
    if (!known.contains(name))
      throw Error(
          QString("There is no measurement called \"%1\". Choose from %2.").arg(name, known.join(", ")));
  }
  return plan;
}

void measureDataset(const Study& study, int index, const Dataset& dataset, const MeasurementPlan& plan,
                    DatasetResults& results, Trainer& trainer, const Progress& progress) {
  const auto measureHoldouts = [&](const char* name, const std::vector<CellKey>& keys, HoldoutDepth depth) {
    if (plan.names.contains(name)) measureItemHoldouts(study, dataset, keys, depth, results, progress);
  };
  measureHoldouts("loss", allHoldouts(study), HoldoutDepth::Replacements);
  measureHoldouts("loss-by-rank", holdoutsAlong(study, HoldoutAxis::Rank), HoldoutDepth::Replacements);
  measureHoldouts("certificate", allHoldouts(study), HoldoutDepth::Certificate);
  if (plan.names.contains("churn")) {
    // Churn is shown against accuracy.
    results = runStudy(study, index, dataset, results, trainer, progress);
    measureChurn(study, index, dataset, cellsLackingChurn(study, index, results), results, trainer, progress);
  }
  if (plan.names.contains("rank-sweep"))
    sweepRanks(study, dataset, plan.largestRank, results, trainer, progress);
}

void printVerdicts(const Document& document, int index) {
  QStringList paragraphs{datasetLabel(document.results[index].facts)};
  paragraphs << churnVerdict(document, index, LineKind::Churn)
             << churnVerdict(document, index, LineKind::SeedChurn)
             << certifiedAccuracyVerdict(document, index);
  for (const Verdict& verdict : {certificateVerdict(document, index), paperVerdict(document, index)}) {
    if (!verdict.details.isEmpty())
      paragraphs << (QStringList{verdict.sentence} + verdict.details).join('\n');
  }
  paragraphs << rankSweepVerdict(document, index);
  paragraphs.removeAll(QString());
  printLine(paragraphs.join("\n\n") + '\n');
}

void measureAndWrite(StudyArguments& arguments) {
  const Progress progress = consoleProgress();
  arguments.load(progress);
  Document& document = arguments.document;
  const std::vector<DatasetPtr>& datasets = arguments.datasets;
  const Study& study = document.study;
  const MeasurementPlan plan = planOf(arguments);

  // Fail before training on anything that would fail after it.
  checkExportStyle(document.view.style);
  if (plan.names.contains("churn") && study.builtInModels().isEmpty())
    throw Error("The study has no model to run.");
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (!datasets[index]) {
      throw Error(QString("%1 is missing. asnmf run writes out what the study already holds.")
                      .arg(missingFileOf(study.data[index])));
    }
    requireRunnable(study, *datasets[index]);
  }
  StudyFolder folder(arguments.text("--out"), StudyFolder::Part::Stability, document);
  printNotes(folder.resume(document));
  printNotes(folder.keepUnfinished(document, plan));
  Trainer trainer(kStabilityCacheBytes);

  try {
    for (int index = 0; index < std::ssize(datasets); ++index)
      measureDataset(study, index, *datasets[index], plan, document.results[index], trainer, progress);
  } catch (const std::exception&) {
    printNotes(folder.keepUnfinished(document, plan));
    printNote(QString("What was measured so far is in %1. To go on, repeat the command, or name that file in "
                      "place of the data.")
                  .arg(folder.unfinishedPath()));
    throw;
  }

  progress.report("Writing figures and tables");
  printNotes(folder.write(document));
  for (int index = 0; index < std::ssize(datasets); ++index) printVerdicts(document, index);
  if (plan.names.contains("churn")) document.requireNoFailure();
}

}  // namespace

void addStabilityCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "stability", "Measure and certify stability beside the paper's bounds, or choose a rank");
  const auto arguments = std::make_shared<StudyArguments>(*command);
  arguments->addText("--out", "DIR", "The folder to write to")->required();
  arguments->addText("--measure", "NAME,…",
                     "Any of certificate, loss, loss-by-rank, churn and rank-sweep (default loss,churn)");
  arguments->addText("--largest-rank", "R", "Where rank-sweep ends (default 128)")
      ->check(CLI::Range(2, 1'000'000).description(""));
  arguments->addComparisonOptions();
  arguments->addFigureOptions();
  command->footer(
      "Examples:\n"
      "  asnmf stability sample --out stability\n"
      "  asnmf stability ml-100k --measure certificate --rates 60 --rank 32 --out certificate\n"
      "  asnmf stability ml-100k --measure rank-sweep --out rank");
  command->callback([arguments] { measureAndWrite(*arguments); });
}

}  // namespace asnmf
