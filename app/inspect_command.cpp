#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

#include "app/commands.h"
#include "app/console.h"
#include "app/import_flags.h"
#include "core/base/text.h"
#include "core/io/sources/data_source.h"
#include "core/report/data/dataset_summary.h"

namespace asnmf {
namespace {

struct InspectArguments {
  std::string path;
  std::string testPath;
  ImportOptions import;
  bool json = false;
};

QStringList warningsAbout(const Dataset& dataset) {
  QStringList warnings = dataset.warnings + QStringList{dataset.timeProblem, dataset.ratingsProblem};
  const HistoryWarning history = historyWarning(dataset);
  warnings << history.text +
                  (history.minimumPerUser > 0
                       ? QString(" Consider --min-user-interactions %1.").arg(history.minimumPerUser)
                       : QString());
  warnings.removeAll(QString());
  return warnings;
}

QJsonObject factsAbout(const Dataset& dataset) {
  const ImportSummary& summary = dataset.summary;
  QStringList notes = summary.notes;
  for (const Question& assumption : summary.assumptions) notes << assumption;
  const auto count = [](std::int64_t number) { return QJsonValue(static_cast<qint64>(number)); };
  QJsonObject facts{{"name", dataset.name},
                    {"synthetic", dataset.synthetic},
                    {"format", summary.format},
                    {"users", dataset.users.size()},
                    {"items", dataset.items.size()},
                    {"pairs", count(dataset.pairs.entries())},
                    {"interactions", count(dataset.interactions())},
                    {"density", densityOf(DatasetFacts::of(dataset))},
                    {"titles", dataset.titles.size() - dataset.titles.count(QString())},
                    {"test_pairs", count(std::ranges::count(dataset.inTestFile, 1))},
                    {"rows_read", count(summary.rowsRead)},
                    {"rows_filtered", count(summary.rowsFiltered)},
                    {"rows_without_id", count(summary.rowsWithoutId)},
                    {"rows_skipped", count(summary.rowsSkipped)},
                    {"repeats_merged", count(summary.repeatsMerged)},
                    {"test_pairs_in_training", count(summary.testPairsInTraining)},
                    {"pairs_filtered", count(summary.pairsFiltered)},
                    {"content_hash", QString("%1").arg(dataset.contentHash, 16, 16, QChar('0'))},
                    {"notes", QJsonArray::fromStringList(notes)},
                    {"preprocessing", QJsonArray::fromStringList(dataset.preprocessing)},
                    {"warnings", QJsonArray::fromStringList(warningsAbout(dataset))}};
  if (dataset.hasValues) {
    // Seven digits are what a float holds: 0.1 stays 0.1.
    const ValueRange values = valueRange(dataset);
    facts["value_min"] = roundToDigits(values.least, 7);
    facts["value_max"] = roundToDigits(values.most, 7);
    facts["value_mean"] = roundToDigits(values.mean, 7);
  }
  if (const QStringList times = timeRange(dataset); !times.isEmpty()) {
    facts["time_first"] = times[0];
    facts["time_last"] = times[1];
  }
  return facts;
}

void printFacts(const DatasetPtr& dataset) {
  const auto print = [](const QString& label, const QString& text) {
    printLine(label.leftJustified(40) + text);
  };
  const Table size = datasetTable({DatasetFacts::of(*dataset)});
  for (int column = 0; column < size.columns.size(); ++column)
    print(size.columns[column], size.rows[0][column].text);
  const QJsonObject facts = factsAbout(*dataset);
  const auto number = [&](const char* key) { return facts[key].toVariant().toString(); };
  print("Values", dataset->hasValues ? QString("%1 to %2, mean %3")
                                           .arg(number("value_min"), number("value_max"),
                                                formatNumber(facts["value_mean"].toDouble()))
                                     : "none");
  print("Times", facts.contains("time_first") ? number("time_first") + " to " + number("time_last") + " UTC"
                 : dataset->timesAreOrder     ? "from the order of the entries"
                                              : "none");
  print("Items with a title", formatCount(facts["titles"].toInteger()));
  printLine({});
  const Table steps = importTable(*dataset);
  for (const std::vector<TableCell>& row : steps.rows) print(row[0].text, row[1].text);
  if (!steps.note.isEmpty()) printLine('\n' + steps.note);
  if (!dataset->preprocessing.isEmpty()) printLine("\nPreprocessing: " + dataset->preprocessing.join(' '));
  for (const QString& warning : warningsAbout(*dataset)) printLine("\nWarning: " + warning);
}

}  // namespace

void addInspectCommand(CLI::App& program) {
  const auto arguments = std::make_shared<InspectArguments>();
  CLI::App* command = program.add_subcommand("inspect", "Show how a data file is read, and what it holds");
  command->add_option("DATA", arguments->path, "A file, a benchmark's folder, an archive, or the word sample")
      ->required();
  command->add_option("--test", arguments->testPath, "The test file of a given split")->type_name("FILE");
  command->add_flag("--json", arguments->json, "Print one JSON object");
  addImportFlags(*command, arguments->import);
  command->callback([arguments] {
    // Most files load in a blink, and progress lines would bury the answer.
    const DatasetPtr dataset = loadDataset({QString::fromStdString(arguments->path),
                                            QString::fromStdString(arguments->testPath), arguments->import},
                                           consoleProgress().silent());
    if (arguments->json)
      return printLine(QString::fromUtf8(QJsonDocument(factsAbout(*dataset)).toJson().trimmed()));
    printFacts(dataset);
  });
}

}  // namespace asnmf
