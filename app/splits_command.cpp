#include <QDir>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_arguments.h"
#include "core/base/file_stem.h"
#include "core/base/output_folder.h"
#include "core/base/random.h"
#include "core/running/split_files.h"

namespace asnmf {
namespace {

void writeScoreFiles(const Study& study, const Dataset& dataset, const QString& model, Trainer& trainer,
                     const QDir& folder, CsvText ids, WithRefits refits, const Progress& progress) {
  for (const int rate : study.allRates()) {
    for (const int seed : study.seeds()) {
      const QString path = folder.filePath(
          QString("scores-%1.csv").arg(SplitName::of(study.splitSpec(rate, seed), dataset.rules).stem()));
      writeScoreFile(study, dataset, study.cellKey(model, rate, study.chartRank, seed), trainer, path,
                     progress, ids, refits);
    }
  }
}

void writeSplits(StudyArguments& arguments) {
  const Progress progress = consoleProgress();
  arguments.load(progress);
  const QString folder = arguments.text("--out");
  const QString model = arguments.text("--scores");
  const WithRefits refits = arguments.isGiven("--refits") ? WithRefits::Yes : WithRefits::No;
  const Study& study = arguments.document.study;
  if (!model.isEmpty()) study.requireSuited(study.requireModel(model));
  Trainer trainer(0);
  for (std::size_t index = 0; index < arguments.datasets.size(); ++index) {
    const DatasetPtr& dataset = arguments.datasets[index];
    if (!dataset) throw Error(QString("%1 is missing.").arg(study.data[index].path));
    OutputFolder target(arguments.datasets.size() == 1
                            ? folder
                            : QDir(folder).filePath(fileStem(arguments.document.results[index].facts.name)));
    const auto write = [&](const QString& staging) {
      writeSplitFiles(study, *dataset, trainer, staging, progress, arguments.csvText(), refits);
      if (!model.isEmpty())
        writeScoreFiles(study, *dataset, model, trainer, staging, arguments.csvText(), refits, progress);
    };
    // More rates or seeds of the same kind of split add to those that are there.
    const std::uint64_t series =
        keyOf(DataHashes(*dataset).ofSplit(study.split), study.task, study.split, study.coldItems);
    printNotes(target.publish(
        write, series + study.validationPercent + 100 * static_cast<std::uint64_t>(study.seen), "splits"));
  }
}

}  // namespace

void addSplitsCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "splits", "Write a study's splits and sampled negatives as CSV, to train your own model on");
  const auto arguments = std::make_shared<StudyArguments>(*command);
  arguments->addText("--out", "DIR", "The folder to write to")->required();
  arguments->addText("--scores", "MODEL",
                     "Also write this built-in model's scores, in the form that run --outside reads");
  command->add_flag("--refits")
      ->description(
          "For churn: also write each training file without the 1% that churn drops, and with --scores the "
          "refits' scores");
  arguments->addComparisonOptions();
  arguments->addExactIdsOption();
  command->footer("Example:\n  asnmf splits sample --rates 80 --repeats 1 --out splits");
  command->callback([arguments] { writeSplits(*arguments); });
}

}  // namespace asnmf
