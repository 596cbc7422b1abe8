#include "core/explore/list_files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/explore/factors.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

void writeBytes(QIODevice& out, const QByteArray& bytes) {
  if (out.write(bytes) != bytes.size())
    throw Error(QString("Cannot write the output: %1.").arg(out.errorString()));
}

QStringList idColumns(const Dataset& dataset, IdKind kind) {
  return hasTitles(dataset, kind) ? QStringList{nounOf(kind), "title"} : QStringList{nounOf(kind)};
}

void addIdCells(CsvWriter& csv, const Dataset& dataset, IdKind kind, Index index) {
  csv.text(idsOf(dataset, kind).text(index));
  if (hasTitles(dataset, kind)) csv.text(dataset.titles[index]);
}

const QString kBehindPopular = "clearly behind Popular on validation data";

bool isBehind(const Recommender& recommender) {
  return !recommender.advice.warning.isEmpty();
}

QStringList entryColumns(const Recommender& recommender, IdKind kind) {
  QStringList columns =
      QStringList{"position"} + idColumns(*recommender.dataset, kind) + QStringList{"score"};
  if (isBehind(recommender)) columns.append("warning");
  return columns;
}

void addEntryCells(CsvWriter& csv, const Recommender& recommender, IdKind kind,
                   std::span<const Suggestion> list, int place) {
  addIdCells(csv.integer(place + 1), *recommender.dataset, kind, list[place].index);
  csv.number(shortestDouble(list[place].score));
  if (isBehind(recommender)) csv.text(kBehindPopular);
  csv.endRow();
}

QJsonObject entryObject(const Recommender& recommender, IdKind kind, std::span<const Suggestion> list,
                        int place) {
  const Dataset& dataset = *recommender.dataset;
  const auto [index, score] = list[place];
  QJsonObject entry{{"position", place + 1},
                    {nounOf(kind), idsOf(dataset, kind).text(index)},
                    {"score", shortestDouble(score)}};
  if (hasTitles(dataset, kind) && !dataset.titles[index].isEmpty()) entry["title"] = dataset.titles[index];
  if (isBehind(recommender)) entry["warning"] = kBehindPopular;
  return entry;
}

}  // namespace

void writeList(QIODevice& out, const Recommender& recommender, const TopList& list, ListFormat format,
               CsvText ids) {
  const int length = static_cast<int>(list.entries.size());
  if (format == ListFormat::Csv) {
    CsvWriter csv(entryColumns(recommender, list.kind), ids);
    for (int place = 0; place < length; ++place)
      addEntryCells(csv, recommender, list.kind, list.entries, place);
    return writeBytes(out, csv.bytes());
  }
  QJsonArray entries;
  for (int place = 0; place < length; ++place)
    entries.append(entryObject(recommender, list.kind, list.entries, place));
  if (list.kind == IdKind::Item) return writeBytes(out, QJsonDocument(entries).toJson());
  const QJsonObject item{{"loss", list.loss ? QJsonValue(*list.loss) : QJsonValue()},
                         {"max_loss", list.loss ? QJsonValue(list.largestLoss) : QJsonValue()},
                         {"users", entries}};
  writeBytes(out, QJsonDocument(item).toJson());
}

QStringList writeAllLists(QIODevice& out, const Recommender& recommender, const ListOptions& options,
                          ListFormat format, const Progress& progress, CsvText ids) {
  const Dataset& dataset = *recommender.dataset;
  const bool isCsv = format == ListFormat::Csv;
  CsvWriter csv(QStringList{"user"} + entryColumns(recommender, IdKind::Item), ids);
  writeBytes(out, isCsv ? csv.takeBytes() : QByteArray("["));
  const char* separator = "\n";
  const auto writeBlock = [&](Index user, std::span<const std::vector<Suggestion>> lists) {
    for (const std::vector<Suggestion>& list : lists) {
      progress.check();
      const QString id = dataset.users.text(user++);
      for (int place = 0; place < std::ssize(list); ++place) {
        if (isCsv) {
          addEntryCells(csv.text(id), recommender, IdKind::Item, list, place);
          continue;
        }
        QJsonObject entry = entryObject(recommender, IdKind::Item, list, place);
        entry["user"] = id;
        writeBytes(out, separator + QJsonDocument(entry).toJson(QJsonDocument::Compact));
        separator = ",\n";
      }
    }
    if (isCsv) writeBytes(out, csv.takeBytes());
  };
  QStringList notes = forEachUserList(recommender, options, writeBlock, progress);
  if (!isCsv) writeBytes(out, "\n]\n");
  return notes;
}

void writeFactors(QIODevice& out, const Recommender& recommender, IdKind kind, const Progress& progress,
                  CsvText ids) {
  constexpr Index kRowsABlock = 64;
  const Dataset& dataset = *recommender.dataset;
  const Matrix& factors = kind == IdKind::User ? recommender.factors().users : recommender.factors().items;
  std::vector<Index> columns = indicesBelow(factors.columns());
  QStringList header = idColumns(dataset, kind);
  for (const int column : columns) header.append(QString("factor_%1").arg(column + 1));
  if (recommender.model().identity().nonNegative) {
    const FactorReader reader(recommender);
    for (int& column : columns) column = reader.column(column);
  }
  const float offset = recommender.data->offset();
  if (offset != 0) header.append("offset");

  CsvWriter csv(header, ids);
  for (Index row = 0; row < factors.rows(); ++row) {
    addIdCells(csv, dataset, kind, row);
    for (const int column : columns) csv.number(shortestDouble(factors(row, column)));
    if (offset != 0) csv.number(kind == IdKind::User ? 1 : shortestDouble(offset));
    csv.endRow();
    if (row % kRowsABlock != 0) continue;
    progress.report("Writing factors", row, factors.rows());
    writeBytes(out, csv.takeBytes());
  }
  writeBytes(out, csv.takeBytes());
}

QString factorFilesNote(const Recommender& recommender) {
  const TrainingData& data = *recommender.data;
  if (!recommender.predictsRatings()) return "A user's row of U times an item's row of V is the score.";
  QString note = QString(
                     "A user's row of U times an item's row of V is the predicted rating, before clipping to "
                     "the scale from %1 to %2.")
                     .arg(data.lowest)
                     .arg(data.highest);
  if (data.offset() != 0)
    note += QString(" The last column, offset, is part of that product and adds %1.").arg(data.offset());
  return note;
}

}  // namespace asnmf
