#include "core/report/settings_tables.h"

#include "core/base/text.h"
#include "core/evaluation/evaluate.h"
#include "core/report/compare_text.h"

namespace asnmf {
namespace {

const CellResult* shownCell(const Document& document, int dataset, const QString& model) {
  const Group group = document.shownGroup();
  return document.results[dataset].current(
      Study::cellKey(model, group.rate, group.rank, document.study.seed));
}

QString shownCellsPhrase(const Document& document, int dataset) {
  const Study& study = document.study;
  return QString("%1, rank %2, %3, seed %4")
      .arg(datasetLabel(document.results[dataset].facts), QString::number(study.chartRank),
           usesRate(study.split) ? rateLabel(study, study.chartRate) + " training" : splitPhrase(study),
           QString::number(study.seed));
}

}  // namespace

QString describeSettings(const Settings& settings) {
  QStringList parts;
  for (auto setting = settings.begin(); setting != settings.end(); ++setting) {
    const bool isChoice = setting.value().typeId() == QMetaType::QString;
    parts.append(
        setting.key() + " = " +
        (isChoice ? setting.value().toString() : QString::number(setting.value().toDouble(), 'g', 4)));
  }
  return parts.isEmpty() ? "none" : parts.join(", ");
}

Table settingsTable(const Document& document, int dataset) {
  Table table{.name = "table-settings",
              .title = "Settings as resolved: " + shownCellsPhrase(document, dataset),
              .note =
                  "Settings that were not given are derived from each training part, so they differ a little "
                  "between rates and repeats.",
              .columns = {"Model", "Settings", "Users scored", "Not scored"}};
  for (const QString& model : document.study.builtInModels()) {
    const CellResult* cell = shownCell(document, dataset, model);
    if (cell == nullptr || cell->scores.empty()) continue;
    const Index scored = cell->scores.begin()->second.usersScored;
    const Index others = document.results[dataset].facts.users - scored;
    table.rows.push_back({{modelLabel(model)},
                          {describeSettings(cell->settings)},
                          {formatCount(scored), scored},
                          {formatCount(others), others}});
  }
  table.note += document.study.task == Task::Ranking
                    ? " A user is scored who has both training and test interactions."
                    : " A user is scored who has test ratings.";
  return table;
}

Table tuningTable(const Document& document, int dataset) {
  Table table{
      .name = "table-tuning",
      .title = "What tuning tried: " + shownCellsPhrase(document, dataset),
      .note =
          QString("The choice is in bold. Each model has up to %1 trials on a tenth of its training part, "
                  "with early stopping, and is then refitted on the whole training part.")
              .arg(kTuningBudget),
      .columns = {"Model", "Trial", "Settings",
                  "Validation " + measureLabel(validationMeasure(document.study.task))}};
  for (const QString& model : document.study.builtInModels()) {
    const CellResult* cell = shownCell(document, dataset, model);
    if (cell == nullptr || cell->trials.empty()) continue;
    if (!table.rows.empty()) table.rulesAbove.push_back(static_cast<int>(table.rows.size()));
    for (int number = 1; const Trial& trial : cell->trials) {
      table.rows.push_back({{modelLabel(model)},
                            {QString::number(number), number},
                            {describeSettings(trial.settings)},
                            {QString::number(trial.score, 'f', 4), trial.score}});
      for (TableCell& entry : table.rows.back()) entry.bold = trial.chosen;
      ++number;
    }
  }
  return table;
}

}  // namespace asnmf
