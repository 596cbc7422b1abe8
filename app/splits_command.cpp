#include <QDir>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_options.h"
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

void writeSplits(StudyOptions& options, const QString& folder, const QString& model, WithRefits refits) {
  const Progress progress = consoleProgress();
  const LoadedStudy loaded = options.load(progress);
  const Study& study = loaded.document.study;
  if (!model.isEmpty()) infoOf(study.task).requireServedBy(study.requireModel(model));
  Trainer trainer(0);
  for (std::size_t index = 0; index < loaded.datasets.size(); ++index) {
    const DatasetPtr& dataset = loaded.datasets[index];
    if (!dataset) throw Error(QString("%1 is missing.").arg(study.data[index].path));
    OutputFolder target(loaded.datasets.size() == 1
                            ? folder
                            : QDir(folder).filePath(fileStem(loaded.document.results[index].facts.name)));
    const auto write = [&](const QString& staging) {
      writeSplitFiles(study, *dataset, trainer, staging, progress, options.csvText(), refits);
      if (!model.isEmpty())
        writeScoreFiles(study, *dataset, model, trainer, staging, options.csvText(), refits, progress);
    };
    // More rates or seeds of the same kind of split add to those that are there.
    printNotes(target.publish(write,
                              keyOf(dataset->contentHash, study.task, study.split, study.coldItems) +
                                  study.validationPercent +
                                  (infoOf(study.split).usesTimes ? dataset->eventsHash : 0),
                              "splits"));
  }
}

}  // namespace

void addSplitsCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "splits", "Write a study's splits and sampled negatives as CSV, to train your own model on");
  const auto folder = std::make_shared<std::string>();
  const auto model = std::make_shared<std::string>();
  command->add_option("--out", *folder, "The folder to write to")->required()->type_name("DIR");
  command
      ->add_option("--scores", *model,
                   "Also write this built-in model's scores, in the form that run --outside reads")
      ->type_name("MODEL");
  const CLI::Option* refits = command->add_flag("--refits")
                                  ->description(
                                      "For churn: also write each training file without the 1% that churn "
                                      "drops, and with --scores the refits' scores");
  const auto options = std::make_shared<StudyOptions>(*command);
  options->addComparisonOptions();
  options->addExactIdsOption();
  command->footer("Example:\n  asnmf splits sample --rates 80 --repeats 1 --out splits");
  command->callback([options, folder, model, refits] {
    writeSplits(*options, QString::fromStdString(*folder), QString::fromStdString(*model),
                refits->count() > 0 ? WithRefits::Yes : WithRefits::No);
  });
}

}  // namespace asnmf
