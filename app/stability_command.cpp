#include <QDir>
#include <QRegularExpression>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_options.h"
#include "core/base/files.h"
#include "core/report/churn_figures.h"
#include "core/report/compare_text.h"
#include "core/report/rank_figures.h"
#include "core/report/stability_verdict.h"
#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/rank_sweep.h"
#include "core/study/runner.h"
#include "core/study/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/export/study_folder.h"

namespace asnmf {
namespace {

// Churn returns to every fit of the study, and refits one that the cache has lost.
constexpr std::size_t kStabilityCacheBytes = 500'000'000;

struct StabilityRequest {
  std::string folder;
  std::optional<std::string> measure;
  int largestRank = kDefaultLargestSweptRank;
};

struct Measurements {
  bool loss = false;
  bool lossByRank = false;
  bool churn = false;
  bool rankSweep = false;
};

Measurements wantedMeasurements(const StabilityRequest& request, const Study& study) {
  if (!request.measure) return {.loss = study.models.contains(kBoundedModel), .churn = true};
  const QStringList known{"loss", "loss-by-rank", "churn", "rank-sweep"};
  const QStringList names =
      QString::fromStdString(*request.measure).split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts);
  for (const QString& name : names.isEmpty() ? QStringList{""} : names) {
    if (!known.contains(name))
      throw Error(
          QString("There is no measurement called \"%1\". Choose from %2.").arg(name, known.join(", ")));
  }
  return {names.contains(known[0]), names.contains(known[1]), names.contains(known[2]),
          names.contains(known[3])};
}

void measureDataset(const Study& study, int index, const Dataset& dataset, const Measurements& wanted,
                    int largestRank, DatasetResults& results, const Progress& progress) {
  Trainer trainer(kStabilityCacheBytes);
  if (wanted.loss) measureItemHoldouts(study, dataset, allHoldouts(study), results.stability, progress);
  if (wanted.lossByRank) {
    measureItemHoldouts(study, dataset, holdoutsAlong(study, HoldoutAxis::Rank), results.stability, progress);
  }
  if (wanted.churn) {
    // Churn is shown against accuracy.
    results = runStudy(study, index, dataset, results, trainer, progress);
    measureChurn(study, dataset, cellsLackingChurn(study, index, results), results, trainer, progress);
  }
  if (wanted.rankSweep) sweepRanks(study, dataset, largestRank, results.stability, trainer, progress);
}

void keepUnfinished(const Document& document, const QString& folder) {
  if (document.results.front().stability == StabilityResults()) return;
  const QString path = QDir(folder).filePath("stability-unfinished.asnmf");
  saveStudy(document, path);
  printNote(QString("What was measured so far is in %1. Name it in place of the data to go on.").arg(path));
}

void printVerdicts(const Document& document, int index) {
  QStringList paragraphs{datasetLabel(document.results[index].facts)};
  paragraphs << stabilityVerdict(document, index) << churnVerdict(document, index, LineKind::Churn)
             << rankAdvice(document, index).join(' ');
  paragraphs.removeAll(QString());
  printLine(paragraphs.join("\n\n") + '\n');
}

void measureAndWrite(StudyOptions& options, const StabilityRequest& request) {
  const Progress progress = consoleProgress();
  auto [document, datasets, fromStudyFile] = options.load(progress);
  const Study& study = document.study;
  const Measurements wanted = wantedMeasurements(request, study);

  // Whatever would stop the run at its end stops it now.
  checkExportStyle(document.view.style);
  if (wanted.churn && study.builtInModels().isEmpty()) throw Error("The study has no model to run.");
  for (int index = 0; index < std::ssize(datasets); ++index) {
    if (!datasets[index]) {
      throw Error(QString("%1 is missing. asnmf run writes out what the study already holds.")
                      .arg(missingFileOf(study.data[index])));
    }
    requireRunnable(study, *datasets[index]);
  }
  const QString folder = QString::fromStdString(request.folder);
  createFolder(folder);

  try {
    for (int index = 0; index < std::ssize(datasets); ++index) {
      measureDataset(study, index, *datasets[index], wanted, request.largestRank, document.results[index],
                     progress);
    }
  } catch (const std::exception&) {
    keepUnfinished(document, folder);
    throw;
  }

  progress.report("Writing figures and tables");
  writeStabilityFolder(document, folder);
  for (int index = 0; index < std::ssize(datasets); ++index) printVerdicts(document, index);
}

}  // namespace

void addStabilityCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "stability", "Measure and certify stability beside the paper's bounds, or choose a rank");
  const auto request = std::make_shared<StabilityRequest>();
  command->add_option("--out", request->folder, "The folder to write to")->required()->type_name("DIR");
  command
      ->add_option("--measure", request->measure,
                   "Any of loss, loss-by-rank, churn and rank-sweep (default loss,churn)")
      ->type_name("NAME,…");
  command->add_option("--largest-rank", request->largestRank, "Where rank-sweep ends (default 128)")
      ->check(CLI::Range(2, 1'000'000).description(""))
      ->type_name("R");
  const auto options = std::make_shared<StudyOptions>(*command);
  options->addComparisonOptions();
  options->addFigureOptions();
  command->footer(
      "Examples:\n"
      "  asnmf stability sample --out stability\n"
      "  asnmf stability ml-100k --measure loss --rates 60 --rank 32 --out certificate\n"
      "  asnmf stability ml-100k --measure rank-sweep --out rank");
  command->callback([options, request] { measureAndWrite(*options, *request); });
}

}  // namespace asnmf
