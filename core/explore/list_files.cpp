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

// The fields of a list's entries, for both formats.
class EntryWriter {
 public:
  // `owners` are those whose ids start each entry, in a file of all lists.
  EntryWriter(const Recommender& recommender, const TopList& like, std::optional<IdKind> owners, CsvText ids)
      : dataset_(*recommender.dataset),
        kind_(like.kind),
        owners_(owners),
        hasReasons_(like.hasReasons()),
        isBehind_(!recommender.advice.warning.isEmpty()),
        csv_(CsvWriter::withoutHeader(ids)) {
    if (owners) names_ += idColumns(dataset_, *owners);
    names_.append("position");
    for (const QString& name : idColumns(dataset_, kind_))
      names_.append(owners == IdKind::Item ? "similar_" + name : name);
    names_.append("score");
    if (hasReasons_) names_.append("because_of");
    if (hasReasons_ && hasTitles(dataset_, kind_)) names_.append("because_of_title");
    if (isBehind_) names_.append("warning");
  }

  QByteArray csvHeader() const { return CsvWriter(names_).bytes(); }

  QByteArray csvRows(Index owner, std::span<const Suggestion> list) {
    for (int place = 0; place < std::ssize(list); ++place) {
      forEachField(
          owner, list[place], place, [this](const QString& text) { csv_.text(text); },
          [this](auto number) {
            std::is_integral_v<decltype(number)> ? csv_.integer(static_cast<std::int64_t>(number))
                                                 : csv_.number(number);
          });
      csv_.endRow();
    }
    return csv_.takeBytes();
  }

  QJsonArray objects(Index owner, std::span<const Suggestion> list) const {
    QJsonArray entries;
    for (int place = 0; place < std::ssize(list); ++place) {
      QJsonObject entry;
      auto name = names_.begin();
      const auto add = [&](const QJsonValue& value) {
        if (value != QJsonValue("") || !name->endsWith("title")) entry[*name] = value;
        ++name;
      };
      forEachField(owner, list[place], place, add, add);
      entries.append(entry);
    }
    return entries;
  }

 private:
  // In the order of names_.
  void forEachField(Index owner, const Suggestion& entry, int place, const auto& text,
                    const auto& number) const {
    const auto id = [&](IdKind kind, std::optional<Index> index) {
      text(index ? idsOf(dataset_, kind).text(*index) : QString());
      if (hasTitles(dataset_, kind)) text(index ? dataset_.titles[*index] : QString());
    };
    if (owners_) id(*owners_, owner);
    number(place + 1);
    id(kind_, entry.index);
    number(shortestDouble(entry.score));
    if (hasReasons_) id(IdKind::Item, entry.because);
    if (isBehind_) text(kBehindPopular);
  }

  const Dataset& dataset_;
  const IdKind kind_;
  const std::optional<IdKind> owners_;
  const bool hasReasons_;
  const bool isBehind_;
  QStringList names_;
  CsvWriter csv_;
};

}  // namespace

void writeList(QIODevice& out, const Recommender& recommender, const TopList& list, ListFormat format,
               CsvText ids) {
  EntryWriter writer(recommender, list, std::nullopt, ids);
  if (format == ListFormat::Csv) return writeBytes(out, writer.csvHeader() + writer.csvRows(0, list.entries));
  const QJsonArray entries = writer.objects(0, list.entries);
  if (list.kind == IdKind::Item) return writeBytes(out, QJsonDocument(entries).toJson());
  const QJsonObject item{{"loss", list.loss ? QJsonValue(*list.loss) : QJsonValue()},
                         {"max_loss", list.loss ? QJsonValue(list.largestLoss) : QJsonValue()},
                         {"users", entries}};
  writeBytes(out, QJsonDocument(item).toJson());
}

QStringList writeAllLists(QIODevice& out, const Recommender& recommender, IdKind owners,
                          const ListOptions& options, ListFormat format, const Progress& progress,
                          CsvText ids) {
  const bool isCsv = format == ListFormat::Csv;
  EntryWriter writer(recommender, {.isSimilarity = owners == IdKind::Item}, owners, ids);
  // It goes out with the first block, so that a refusal writes nothing.
  QByteArray bytes = isCsv ? writer.csvHeader() : QByteArray("[");
  const char* separator = "\n";
  const auto writeBlock = [&](Index owner, std::span<const std::vector<Suggestion>> lists) {
    for (const std::vector<Suggestion>& list : lists) {
      progress.check();
      if (isCsv) {
        bytes += writer.csvRows(owner++, list);
        continue;
      }
      for (const QJsonValue entry : writer.objects(owner++, list))
        bytes +=
            std::exchange(separator, ",\n") + QJsonDocument(entry.toObject()).toJson(QJsonDocument::Compact);
    }
    writeBytes(out, std::exchange(bytes, {}));
  };
  QStringList notes = forEachList(recommender, owners, options, writeBlock, progress);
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
  if (recommender.hasReadableFactors()) {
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
