#include "core/io/formats/table_parts.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

#include "core/base/text.h"

namespace asnmf {
namespace {

// The path of the part's table without a suffix, which is empty at the top. Nothing for any other file.
std::optional<QString> tableOfPart(const QString& path) {
  static const QRegularExpression partitioned(R"(^(?:(.*?)/)??(?:[^/=]+=[^/]*/)+[^/]+$)");
  static const QRegularExpression namedByFolder(R"(^(?:(.*)/)?(?:
        (?:run-.+-)?part[-._](?:[mr]-)?(?:\d|[0-9a-f]{8}-)[^/]*  # Spark, Hadoop, Flink, Glue, Dask, Arrow
      | 0\d{3,}(?:_[^/]+)?                                       # Hive, BigQuery, Redshift, Hugging Face
      | \d{8}_\d{6}_\d{5}_[^/]+                                  # Athena, Trino
      | data(?:_[0-9a-f-]{36})?_\d+_\d+_\d+                      # Snowflake
      | data_\d+(?=\.parquet) | [0-9a-f]{32}-\d+ | \d+\.part     # DuckDB, Arrow, Dask
      )(?:\.[a-z]\w*)*$)",
                                                QRegularExpression::ExtendedPatternSyntaxOption);
  static const QRegularExpression namedByPrefix(R"(^(.+?)[-_.]?(?:
        \d+-of-\d+(?:-[0-9a-f]+)?                                # Hugging Face, Beam
      | 0{6}\d{6} | \d{4}_part_\d+ | (?<=_)\d{1,3}_\d+_\d+       # BigQuery, Redshift, Snowflake
      )(?:\.[a-z]\w*)*$)",
                                                QRegularExpression::ExtendedPatternSyntaxOption);
  for (const QRegularExpression* form : {&partitioned, &namedByFolder, &namedByPrefix}) {
    if (const QRegularExpressionMatch match = form->match(path); match.hasMatch()) return match.captured(1);
  }
  return std::nullopt;
}

// Of a file on disk: how many files in its folder are parts of the same table.
qsizetype partsBeside(const QFileInfo& file) {
  const std::optional<QString> table = tableOfPart(file.fileName());
  if (!table) return 1;
  return std::ranges::count(file.dir().entryList(QDir::Files), table, tableOfPart);
}

}  // namespace

QStringList inOrderOfNumbers(const QStringList& names) {
  static const QRegularExpression runs(R"((\d+)|\D+)");
  constexpr qsizetype kDigits = 20;
  QMap<QString, QString> ordered;
  for (const QString& name : names) {
    QString padded;
    for (const QRegularExpressionMatch& run : runs.globalMatch(name))
      padded += run.captured().rightJustified(run.hasCaptured(1) ? kDigits : 0, '0');
    ordered[padded + name] = name;
  }
  return ordered.values();
}

QMap<QString, QStringList> findTableParts(const Input& container, const QStringList& members) {
  static const QRegularExpression suffixes(R"((\.(parquet|csv|zip|tar|tgz|gz|bz2|xz))+$)");
  static const QRegularExpression types(R"(\.(parquet|csv|tsv|txt|(nd)?jsonl?)\b(?!.*/))");
  const QSet<QString> files(members.begin(), members.end());
  QMap<QString, QStringList> tables;
  for (const QString& member : inOrderOfNumbers(members)) {
    const std::optional<QString> table = tableOfPart(member);
    if (!table) continue;
    const QString type = types.match(member).captured();
    QString name = (table->isEmpty() ? container.fileName() : *table);
    name.remove(suffixes);
    while (files.contains(name + type)) name += "-parts";
    tables[name + type] << member;
  }
  return tables;
}

QString warningAboutParts(const Input& input) {
  const qsizetype read = std::max<qsizetype>(input.parts.size(), 1);
  static const QRegularExpression counted(R"(-\d+-of-(\d+))");
  const QRegularExpressionMatch shard = counted.match(input.parts.value(0, input.fileName()));
  const bool isFileOnDisk = input.parts.isEmpty() && input.members.isEmpty();
  const qsizetype all = shard.hasMatch() ? shard.captured(1).toLongLong()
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
