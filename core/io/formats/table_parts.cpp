#include "core/io/formats/table_parts.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

#include <algorithm>

#include "core/base/text.h"

namespace asnmf {
namespace {

// Hugging Face's train-00000-of-00002.parquet.
QRegularExpressionMatch matchShard(const QString& path) {
  static const QRegularExpression shard(R"(^(?<table>.+)-\d+-of-(?<count>\d+)(-[0-9a-f]+)?\.parquet$)");
  return shard.match(path);
}

// The path of the part's table without a suffix, which is empty at the top. Nothing for any other file.
std::optional<QString> tableOfPart(const QString& path) {
  static const QRegularExpression partitioned(R"(^(?:(.*?)/)??(?:[^/=]+=[^/]*/)+[^/]+\.parquet$)");
  // Spark, Dask and Arrow; DuckDB; Hugging Face's conversions and Hive; Arrow with a random name.
  static const QRegularExpression numbered(
      R"(^(?:(.*)/)?(?:part[-._]\d[^/]*|data_\d+|0\d{3,}(?:_\d+)?|[0-9a-f]{32}-\d+)\.parquet$)");
  for (const QRegularExpressionMatch& match :
       {partitioned.match(path), matchShard(path), numbered.match(path)}) {
    if (match.hasMatch()) return match.captured(1);
  }
  return std::nullopt;
}

// part.10 comes after part.9, which matters to --time-from-order.
QString withPaddedNumbers(const QString& name) {
  static const QRegularExpression runs(R"((\d+)|\D+)");
  constexpr qsizetype kDigits = 20;
  QString padded;
  for (const QRegularExpressionMatch& run : runs.globalMatch(name))
    padded += run.captured().rightJustified(run.hasCaptured(1) ? kDigits : 0, '0');
  return padded;
}

// Of a file on disk: how many files in its folder are parts of the same table.
qsizetype partsBeside(const QFileInfo& file) {
  const std::optional<QString> table = tableOfPart(file.fileName());
  if (!table) return 1;
  return std::ranges::count(file.dir().entryList({"*.parquet"}, QDir::Files), table, tableOfPart);
}

}  // namespace

QMap<QString, QStringList> findTableParts(const Input& container, const QStringList& members) {
  static const QRegularExpression suffix(R"((\.(parquet|zip|tar|tgz|gz|bz2|xz))+$)");
  const QSet<QString> files(members.begin(), members.end());
  QMap<QString, QMap<QString, QString>> ordered;
  for (const QString& member : members) {
    const std::optional<QString> table = tableOfPart(member);
    if (!table) continue;
    QString name = table->isEmpty() ? container.fileName() : *table;
    name.remove(suffix);
    while (files.contains(name + ".parquet")) name += "-parts";
    ordered[name + ".parquet"][withPaddedNumbers(member) + member] = member;
  }
  QMap<QString, QStringList> tables;
  for (auto table = ordered.cbegin(); table != ordered.cend(); ++table) tables[table.key()] = table->values();
  return tables;
}

Partition partitionOf(const QString& part) {
  static const QRegularExpression folder("([^/=]+)=([^/]*)/");
  Partition partition;
  for (const QRegularExpressionMatch& match : folder.globalMatch(part)) {
    const QString cell = QUrl::fromPercentEncoding(match.captured(2).toUtf8()).trimmed();
    partition.emplace_back(match.captured(1).toStdString(),
                           cell == "__HIVE_DEFAULT_PARTITION__" ? "" : cell.toStdString());
  }
  return partition;
}

QString warningAboutParts(const Input& input) {
  const qsizetype read = std::max<qsizetype>(input.parts.size(), 1);
  const QRegularExpressionMatch shard = matchShard(input.parts.value(0, input.fileName()));
  const bool isFileOnDisk = input.parts.isEmpty() && input.members.isEmpty();
  const qsizetype all = shard.hasMatch() ? shard.captured("count").toLongLong()
                        : isFileOnDisk   ? partsBeside(QFileInfo(input.path))
                                         : read;
  if (read == all) return {};
  if (!input.parts.isEmpty()) {
    return QString("%1 was read from %2, whose names say that it has %3.")
        .arg(input.label(), formatCount(read, "part"), formatCount(all));
  }
  return QString("%1 is only one of %2 parts. To read them all, name a folder that holds them.")
      .arg(input.label(), formatCount(all));
}

}  // namespace asnmf
