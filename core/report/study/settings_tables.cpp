#include "core/base/text.h"
#include "core/models/blend.h"
#include "core/report/common/compare_text.h"
#include "core/report/study/study_report.h"

namespace asnmf {
namespace {

QString shownCellsPhrase(const Document& document, int dataset) {
  const Study& study = document.study;
  return QString("%1, %2, seed %3")
      .arg(datasetLabel(document.results[dataset].facts), conditionsOf(study, study.builtInModels()),
           QString::number(study.seed));
}

Settings withRank(Settings settings, int rank) {
  // A blend's members' settings would bury its weights, and are in settings.csv.
  for (const QString& name : settings.keys()) {
    if (name.startsWith(kMemberPrefix)) settings.remove(name);
  }
  if (rank > 0) settings["rank"] = rank;
  return settings;
}

// Without the settings that every trial shares.
std::vector<Settings> differencesOf(const std::vector<Trial>& trials) {
  std::vector<Settings> tried;
  tried.reserve(trials.size());
  for (const Trial& trial : trials) tried.push_back(withRank(trial.settings, trial.rank));
  const Settings first = tried.front();
  for (const QString& name : first.keys()) {
    if (std::ranges::any_of(tried, [&](const Settings& other) { return other[name] != first[name]; }))
      continue;
    for (Settings& settings : tried) settings.remove(name);
  }
  return tried;
}

}  // namespace

Table settingsTable(const Document& document, int dataset) {
  Table table{.name = "table-settings",
              .title = "Settings as resolved: " + shownCellsPhrase(document, dataset),
              .note =
                  "Settings that were not given are derived from each training part, so they differ a little "
                  "between rates and repeats.",
              .columns = {"Model", "Settings", "Users scored", "Not scored"}};
  for (const QString& model : document.study.builtInModels()) {
    const CellResult* cell = document.results[dataset].current(document.study.shownCell(model));
    if (cell == nullptr || cell->scores.empty()) continue;
    const Index scored = cell->scores.begin()->second.usersScored;
    const Index others = document.results[dataset].facts.users - scored;
    const std::vector<BlendMember> members = membersOfBlend(cell->resolution.settings);
    table.rows.push_back(
        {{modelLabel(model) + document.study.modelOf(model)->qualifierOf({cell->resolution.settings})},
         {describeSettings(
             withRank(members.empty() ? cell->resolution.settings : Settings(), cell->resolution.rank))},
         {formatCount(scored), scored},
         {formatCount(others), others}});
    for (const BlendMember& member : members) {
      table.rows.push_back({{modelLabel(model) + ": " + member.model->identity().label},
                            {describeSettings({{"score weight", member.scoreWeight},
                                               {"position weight", member.positionWeight}})},
                            {},
                            {}});
    }
  }
  table.note += " A user is scored who has " + infoOf(document.study.task).scoredUser + '.';
  return table;
}

Table tuningTable(const Document& document, int dataset) {
  Table table{
      .name = "table-tuning",
      .title = "What was tried on validation data: " + shownCellsPhrase(document, dataset),
      .note =
          "The choice is in bold, and settings that did not vary are left out. Trials are scored on a "
          "validation part of the training part, some after a shortened fit, and each model is then fitted "
          "in full on the whole training part.",
      .columns = {"Model", "Trial", "Settings", "Measure", "Validation score"}};
  for (const QString& model : document.study.builtInModels()) {
    const CellResult* cell = document.results[dataset].current(document.study.shownCell(model));
    if (cell == nullptr || cell->resolution.trials.empty()) continue;
    if (!table.rows.empty()) table.rulesAbove.push_back(static_cast<int>(table.rows.size()));
    const std::vector<Settings> varied = differencesOf(cell->resolution.trials);
    for (int number = 1; const Trial& trial : cell->resolution.trials) {
      table.rows.push_back(
          {{modelLabel(model) + document.study.modelOf(model)->qualifierOf({trial.settings})},
           {QString::number(number), number},
           {describeSettings(varied[number - 1])},
           {measureLabel(cell->resolution.measure)},
           {QString::number(trial.score, 'f', 4), trial.score}});
      for (TableCell& entry : table.rows.back()) entry.bold = trial.chosen;
      ++number;
    }
  }
  return table;
}

}  // namespace asnmf
