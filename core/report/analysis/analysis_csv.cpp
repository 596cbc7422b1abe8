#include "core/report/analysis/analysis_csv.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/report/common/result_csv.h"

namespace asnmf {
namespace {

void addGroups(CsvWriter& csv, const Study& study, const QString& dataset, const CellKey& key,
               const CellResult& cell) {
  constexpr std::array<const char*, kSubsets> kNames{"q1", "q2", "q3", "q4", "head", "tail", "cold"};
  for (int subset = 0; subset < kSubsets; ++subset) {
    for (const auto& [measure, score] : cell.scores) {
      const SubsetScore part = score.of(static_cast<Subset>(subset));
      if (part.usersScored == 0) continue;
      writeKey(csv, dataset, study, withResolvedRank(key, cell))
          .text(subset < kQuarters ? "user-activity" : "item-popularity")
          .text(kNames[subset]);
      writeMeasure(csv, measure).number(part.value).integer(part.usersScored).endRow();
    }
  }
}

void addSweep(CsvWriter& csv, const Study& study, const DatasetResults& results, const Sweep& sweep) {
  for (const QVariant& value : sweep.values) {
    for (const int seed : study.seeds()) {
      const CellKey key = study.sweptKey(sweep, value, seed);
      const CellResult* cell = results.current(key);
      if (cell == nullptr) continue;
      for (const auto& [measure, score] : cell->scores) {
        writeKey(csv, results.facts.name, study, withResolvedRank(key, *cell)).text(sweep.setting);
        value.typeId() == QMetaType::QString ? csv.text(value.toString()) : csv.number(value.toDouble());
        writeMeasure(csv, measure).number(score.value).endRow();
      }
    }
  }
}

std::vector<CellKey> chosenCells(const Study& study, int dataset, const PerUserChoice& choice) {
  return choice.group ? cellsOf(study, dataset, *choice.group) : study.cells(dataset);
}

}  // namespace

QMap<QString, QByteArray> analysisFiles(const Document& document) {
  const Study& study = document.study;
  CsvWriter groups = keyedCsv({"by", "group", "protocol", "metric", "k", "value", "users_scored"});
  CsvWriter sweeps = keyedCsv({"setting", "setting_value", "protocol", "metric", "k", "value"});
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    const DatasetResults& results = document.results[dataset];
    for (const CellKey& key : study.cells(dataset)) {
      if (const CellResult* cell = results.current(key))
        addGroups(groups, study, results.facts.name, key, *cell);
    }
    for (const Sweep& sweep : study.allSweeps()) addSweep(sweeps, study, results, sweep);
  }
  QMap<QString, QByteArray> files{{"groups.csv", groups.bytes()}};
  if (!study.allSweeps().empty()) files["sweep.csv"] = sweeps.bytes();
  return files;
}

bool hasUserScores(const Document& document, const PerUserChoice& choice) {
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    for (const CellKey& key : chosenCells(document.study, dataset, choice)) {
      const CellResult* cell = document.results[dataset].current(key);
      if (cell != nullptr ? !cell->hasUserScores() : !document.results[dataset].failures.contains(key))
        return false;
    }
  }
  return true;
}

void writeUserScores(const Document& document, const std::vector<DatasetPtr>& datasets,
                     const PerUserChoice& choice, QIODevice& file, const Progress& progress) {
  file.write(keyedCsv({"user", "protocol", "metric", "k", "value"}).bytes());
  for (int dataset = 0; dataset < std::ssize(datasets); ++dataset) {
    if (!datasets[dataset]) continue;
    // There can be tens of millions of rows, so their parts are made into text once.
    std::vector<QByteArray> users;
    users.reserve(datasets[dataset]->users.size());
    for (Index user = 0; user < datasets[dataset]->users.size(); ++user)
      users.push_back(
          ',' + CsvWriter::withoutHeader(choice.ids).text(datasets[dataset]->users.text(user)).bytes() + ',');
    for (const CellKey& key : chosenCells(document.study, dataset, choice)) {
      const CellResult* cell = document.results[dataset].current(key);
      if (cell == nullptr) continue;
      CsvWriter start = CsvWriter::withoutHeader();
      writeKey(start, document.results[dataset].facts.name, document.study, withResolvedRank(key, *cell));
      const auto writeRows = [&](const Measure& measure, const QString& suffix,
                                 const std::vector<float>& values) {
        progress.check();
        CsvWriter middle = CsvWriter::withoutHeader();
        writeMeasure(middle, measure, suffix);
        QByteArray rows;
        for (std::size_t user = 0; user < values.size(); ++user) {
          if (std::isnan(values[user])) continue;
          std::array<char, 32> number{};
          const char* end = std::to_chars(number.data(), number.data() + number.size(), values[user]).ptr;
          rows.append(start.bytes())
              .append(users[user])
              .append(middle.bytes())
              .append(',')
              .append(number.data(), end - number.data())
              .append('\n');
        }
        file.write(rows);
      };
      for (const auto& [measure, score] : cell->scores) {
        if (!choice.measures.empty() && std::ranges::count(choice.measures, measure) == 0) continue;
        writeRows(measure, {}, score.ownErrors);
        writeRows(measure, score.ownErrors.empty() ? "" : "-share", cell->userScores(measure));
      }
    }
  }
}

}  // namespace asnmf
