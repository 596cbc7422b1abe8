#include "tests/support/studies.h"

#include <QJsonDocument>

#include "core/data/synthetic.h"
#include "core/running/runner.h"
#include "core/study_file/saved_fields.h"
#include "core/study_file/study_file.h"
#include "tests/support/test_main.h"

namespace asnmf::test {

DatasetPtr smallDataset() {
  static const DatasetPtr dataset =
      makeSynthetic({.users = 150, .items = 160, .groups = 4, .meanInteractions = 20});
  return dataset;
}

QByteArrayList smallDatasetLines() {
  const Dataset& data = *smallDataset();
  QByteArrayList lines;
  for (Index user = 0; user < data.users.size(); ++user) {
    for (std::int64_t entry = data.pairs.offsets[user]; entry < data.pairs.offsets[user + 1]; ++entry) {
      const QStringList fields{data.users.text(user), data.items.text(data.pairs.indices[entry]),
                               QString::number(data.pairs.values[entry]), QString::number(data.times[entry])};
      lines.append(fields.join(',').toUtf8());
    }
  }
  return lines;
}

QString writeRatings(const QString& path, const QByteArrayList& lines) {
  return writeFile(path, "user,item,rating,timestamp\n" + lines.join('\n') + '\n');
}

Document smallDocument() {
  Document document;
  document.study.data = {{kSamplePath}};
  document.study.models = QStringList{"as-nmf", "wmf", "bpr", "sisa", "popular"};
  document.study.rates = {60, 80};
  document.study.ks = {5, 10};
  document.study.repeats = 2;
  document.study.showRank(4);
  return document;
}

Document completed(Document document) {
  Trainer trainer(0);
  document.alignResults();
  document.results[0] = runStudy(document.study, 0, *smallDataset(), document.results[0], trainer, {});
  return document;
}

Document reopened(const Document& document) {
  const QTemporaryDir folder;
  saveStudy(document, folder.filePath("study.asnmf"));
  return readStudy(folder.filePath("study.asnmf"));
}

QJsonArray savedCells(const DatasetResults& results) {
  QJsonArray cells;
  for (const auto& entry : results.cells) cells.append(toJson(*entry.second.result));
  return cells;
}

QJsonArray savedTests(const DatasetResults& results) {
  QJsonArray groups;
  for (const auto& [group, tests] : results.tests)
    groups.append(
        QJsonObject{{"rate", group.rate}, {"rank", group.rank}, {"comparisons", toJson(tests.comparisons)}});
  return groups;
}

QStringList savedMeasurements(const DatasetResults& results) {
  QStringList saved;
  for (const ResultPtr& result : results.store.all()) {
    if (std::holds_alternative<ItemHoldout>(*result) || std::holds_alternative<Churn>(*result) ||
        std::holds_alternative<RankSweep>(*result))
      saved << QJsonDocument(toJson(*result).toObject()).toJson();
  }
  saved.sort();
  return saved;
}

void editCells(DatasetResults& results, const std::function<void(CellResult&)>& edit) {
  for (auto& entry : results.cells) {
    CellResult cell = *entry.second.result;
    edit(cell);
    entry.second.result = results.store.record(cell);
  }
}

}  // namespace asnmf::test
