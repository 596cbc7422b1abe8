#include <QRegularExpression>

#include "app/commands.h"
#include "app/console.h"
#include "app/study_arguments.h"
#include "core/base/text.h"
#include "core/figures/table_formats.h"
#include "core/report/parts/parts_findings.h"
#include "core/report/study/parts_report.h"
#include "core/study_file/study_file.h"
#include "ui/charts/figure_file.h"
#include "ui/report/study_folder.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

RankRange parseRanks(const QString& text) {
  static const QRegularExpression form(R"(^(\d+)(?:\s*[-–:]\s*(\d+))?$)");
  const QRegularExpressionMatch match = form.match(text.trimmed());
  if (!match.hasMatch()) throw Error(QString("--ranks takes a range such as 2-20, not \"%1\".").arg(text));
  return {parseWhole(match.captured(1), "--ranks"),
          parseWhole(match.captured(match.lastCapturedIndex()), "--ranks")};
}

QString sentenceOn(const Prediction& prediction) {
  const DataMatrix& samples = *prediction.samples;
  if (samples.sampleCount() == 1 && !prediction.labels.first().isEmpty())
    return QString("%1 gets the label \"%2\".").arg(samples.samples.first(), prediction.labels.first());
  return QString("predictions.csv has %1.").arg(formatCount(samples.sampleCount(), "new sample")) +
         agreementSentence(prediction);
}

void findAndWriteParts(StudyArguments& arguments, const Progress& progress) {
  Document& document = arguments.document;
  const Study& study = document.study;
  DatasetResults& results = document.results.front();
  const DataMatrixPtr matrix = results.facts.matrix.data;
  checkExportStyle(document.view.style);
  if (!arguments.datasets.front()) {
    const QString missing = missingFileOf(study.data.front());
    if (!results.isComplete(study, 0))
      throw Error(
          QString("%1 is missing, and the study lacks results. Open it in the window to locate the file.")
              .arg(missing));
    printNote(QString("%1 is missing, so the saved results are written without it.").arg(missing));
  }
  if (!results.facts.matrix.scoresLabels && (arguments.isGiven("--rates") || arguments.isGiven("--repeats")))
    printNote("No labels can be scored, so --rates and --repeats do not apply.");
  // Read first, so that a fault in them costs no fit.
  NewSamples fresh;
  if (arguments.isGiven("--predict"))
    fresh = loadNewSamples(arguments.text("--predict"), *matrix, study.data.front().import, decodeImage,
                           progress);
  for (const QString& warning : fresh.warnings) printNote("Warning: " + warning);

  StudyFolder folder(arguments.text("--out"), StudyFolder::Part::Comparison, document);
  printNotes(folder.resume(document));
  results.store.merge(runParts(study, results, progress));
  arguments.apply(StudyArguments::Stage::WithResults);
  QStringList answer = partsSummary(document);
  if (const Table table = accuracyTable(document); !table.rows.empty()) answer << toMarkdown(table).trimmed();
  if (fresh.samples) {
    const Prediction prediction =
        predictSamples(*matrix, *PartsResults(study, results).fit, fresh.samples, progress);
    folder.setPredictions(predictionsCsv(prediction, arguments.csvText()));
    answer << sentenceOn(prediction);
  }
  printNotes(folder.write(document, {}, arguments.csvText(), progress));
  printLine(answer.join("\n\n"));
}

}  // namespace

void addPartsCommand(CLI::App& program) {
  CLI::App* command = program.add_subcommand(
      "parts", "Find the parts of any matrix or of images, choose their number, and label new samples");
  const auto arguments = std::make_shared<StudyArguments>(*command, StudyArguments::Data::Matrix);
  Study& study = arguments->document.study;
  arguments->addText("--out", "DIR", "The folder to write to. An interrupted run resumes from it")
      ->required();
  arguments->add("--rank", "N|auto",
                 "The number of parts (default auto: by stability, or with labels by accuracy)",
                 [&study](const QString& text) {
                   study.showRank(text == rankText(kAutoRank) ? kAutoRank : parseWhole(text, "--rank"));
                 });
  arguments->add(
      "--ranks", "FIRST-LAST",
      "The ranks to survey, also beside a given rank (default 2-20, and on while the choice is near the end)",
      [&study](const QString& text) {
        study.parts.ranks = parseRanks(text);
        study.parts.surveys = true;
      });
  arguments->add("--loss", "squared|kl", "Squared or Kullback-Leibler (default kl for counts, else squared)",
                 [&study](const QString& text) { study.parts.loss = parseName<Loss>(text, "loss"); });
  arguments->addText("--predict", "FILE",
                     "New samples to weigh and label: a table, an image, or a folder or archive of images");
  arguments->addRateOptions();
  arguments->addFigureOptions();
  arguments->addExactIdsOption();
  command->footer(
      "Examples:\n"
      "  asnmf parts sample --out parts\n"
      "  asnmf parts faces.zip --rank 40 --predict stranger.png --out faces\n"
      "  asnmf parts genes.tsv --samples columns --labels classes.csv --ranks 2-8 --out genes");
  command->callback([arguments] {
    const Progress progress = consoleProgress();
    arguments->load(progress);
    findAndWriteParts(*arguments, progress);
  });
}

}  // namespace asnmf
