#include "core/io/formats/data_files.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/io/fields/fields.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/table_parts.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

// Hidden files, documents, pictures and scripts, and what hubs, Spark and Dask leave beside their parts.
constexpr const char* kNoData =
    R"(__MACOSX/.*|[.~][^/]*|(readme|licen[cs]e)[^/]*|[^/]*\.(md|pdf|html?|png|jpe?g|sh|pl|py)|)"
    R"(_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|_[^/=]*/.*|dataset_infos?\.json|[^/]*manifest)";
constexpr const char* kTestWords = "test|testing";
constexpr const char* kValidationWords = "val|valid|validate|validation|dev|eval";
constexpr const char* kTitleTables = R"(movies\.(csv|dat|parquet)|movie_titles\.(csv|txt)|[^/]+\.item)";

QStringList namesMatching(const QStringList& members, const QString& pattern) {
  return members.filter(
      QRegularExpression("(^|/)(" + pattern + ")$", QRegularExpression::CaseInsensitiveOption));
}

QStringList without(QStringList members, const QString& pattern) {
  const QStringList unwanted = namesMatching(members, pattern);
  const QSet<QString> lookup(unwanted.begin(), unwanted.end());
  members.removeIf([&](const QString& name) { return lookup.contains(name); });
  return members;
}

// The files of a folder or archive that could be the data.
struct Candidates {
  Input container;
  QStringList names;  // The parts of a table have one name between them.
  QMap<QString, QStringList> parts;

  Input operator[](const QString& name) const {
    if (parts.contains(name))
      return {container.path, container.members, parts[name], QFileInfo(name).fileName()};
    if (names.contains(name) || !name.contains('*')) return container.child(name);
    return {container.path, container.members, inOrderOfNumbers(matching(name)), container.fileName()};
  }

  QStringList matching(const QString& wildcard) const {
    QStringList files = namesMatching(without(names, kTitleTables),
                                      QRegularExpression::escape(wildcard).replace("\\*", "[^/]*"));
    files.removeIf([&](const QString& name) { return parts.contains(name); });
    return files;
  }
};

// Hubs and pipelines keep their files in folders below the one that is downloaded.
QStringList filesBelow(const QDir& folder, const Progress& progress) {
  QStringList files;
  for (QDirIterator entry(folder.path(), QDir::Files, QDirIterator::Subdirectories); entry.hasNext();) {
    progress.check();
    files << folder.relativeFilePath(entry.next());
  }
  files.sort();
  return files;
}

// Such a table keeps its deleted and changed rows, and only its log says which files still count.
void refuseTableWithLog(const Input& container, const QStringList& members) {
  static const QRegularExpression log(
      R"((?:^|/)(?:(_delta_log)/|(\.hoodie)|(metadata)/[^/]*metadata\.json|(snapshot)/snapshot-\d))");
  static const QRegularExpression withinTable(R"(^(data|\d+|.+=.*)$)");
  // On disk the log may be hidden, lie beside the listed files, or lie above the folder that was opened.
  QSet<QString> folders{"."};
  for (const QString& member : members) {
    for (QString folder = member; folder.contains('/');) folders << (folder = folder.section('/', 0, -2));
  }
  for (QDir folder(QDir(container.path).absolutePath());
       folder.dirName().contains(withinTable) && folder.cdUp();)
    folders << folder.path();
  QStringList paths = members;
  for (const QString& name : QFileInfo(container.path).isDir() ? folders : QSet<QString>()) {
    for (const QString logFolder : {"_delta_log/", ".hoodie/", "metadata/", "snapshot/"}) {
      for (const QString& entry : QDir(QDir(container.path).filePath(name + '/' + logFolder)).entryList())
        paths << logFolder + entry;
    }
  }
  if (const QStringList logs = paths.filter(log); !logs.isEmpty()) {
    const QStringList kinds{"a Delta Lake", "a Hudi", "an Iceberg", "a Paimon"};
    throw Error(QString("%1 holds %2 table, whose files include deleted and changed rows. Save it as plain "
                        "Parquet or CSV.")
                    .arg(container.label(), kinds[log.match(logs[0]).lastCapturedIndex() - 1]));
  }
}

// Nothing when the input is one table, as a workbook is.
std::optional<Candidates> candidatesIn(const Input& input, const Progress& progress) {
  const std::optional<QStringList> members = listMembers(input, progress);
  if (!members || isWorkbook(*members)) return std::nullopt;
  if (members->contains("content.xml") || members->contains("xl/workbook.bin") ||
      members->contains("[Content_Types].xml")) {
    throw Error(QString("%1 is an office document of a kind that cannot be read. Save it as xlsx or CSV.")
                    .arg(input.label()));
  }
  const bool looksBelow =
      QFileInfo(input.path).isDir() && without(without(*members, kNoData), kTitleTables).isEmpty();
  const QStringList all = looksBelow ? filesBelow(QDir(input.path).absolutePath(), progress) : *members;
  refuseTableWithLog(input, all);
  QStringList names = without(all, kNoData);
  const QMap<QString, QStringList> parts = findTableParts(input, names);
  QSet<QString> partFiles;
  for (const QStringList& files : parts) partFiles.unite({files.begin(), files.end()});
  names.removeIf([&](const QString& name) { return partFiles.contains(name); });
  return Candidates{input, names + parts.keys(), parts};
}

QString besideIt(const QString& member, const QString& name) {
  return member.left(member.lastIndexOf('/') + 1) + name;
}

// The member that is named as `training` is, with one of `words` for train; or else empty.
QString counterpartOf(const QString& training, const QStringList& members, const QString& words) {
  static const QRegularExpression train("(?<![A-Za-z])(?i)train(?:ing)?(?-i)(?![a-z])");
  QStringList pieces = training.split(train);
  if (pieces.size() < 2) return {};
  for (QString& piece : pieces) piece = QRegularExpression::escape(piece);
  QStringList found = namesMatching(members, '^' + pieces.join("(train|training|" + words + ')'));
  found.removeAll(training);
  return found.value(0);
}

// Whether the files start with one and the same row of names.
bool shareHeader(const Candidates& candidates, const QStringList& names, const Progress& progress) try {
  std::set<std::vector<std::string>> headers;
  for (const QString& name : names) {
    const std::unique_ptr<RowSource> rows = openRows(candidates[name], {}, progress.silent());
    Row row;
    if (rows->header.empty() && (!rows->next(row) || isNumber(row[0]) || isNumber(row[1]))) return false;
    headers.insert(row.fields.empty() ? rows->header
                                      : std::vector<std::string>(row.fields.begin(), row.fields.end()));
    if (headers.size() > 1) return false;
  }
  return true;
} catch (const Error&) {
  return false;
}

// The name with * for each number and month, as week*.csv. Versions of a file are no series.
QString seriesOf(QString name) {
  static const QRegularExpression varying(
      R"((?<!\d|\bv|_v|version)\d+|(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|t?ember|ober)?(?![a-z]))",
      QRegularExpression::CaseInsensitiveOption);
  return name.replace(varying, "*");
}

QString chooseMember(const Candidates& candidates, const Progress& progress) {
  const QStringList& members = candidates.names;
  const QString label = candidates.container.label();
  if (members.isEmpty()) throw Error(QString("%1 holds no data file.").arg(label));
  QStringList training = members;
  training.removeIf([&](const QString& name) { return counterpartOf(name, members, kTestWords).isEmpty(); });
  const QStringList others = without(members, kTitleTables);
  for (const QStringList& found :
       {members, namesMatching(members, R"(u\.data)"), namesMatching(members, R"(ratings\.[^/]+)"),
        namesMatching(members, R"([^/]+\.inter)"), training, others}) {
    if (found.size() == 1) return found[0];
  }
  QMap<QString, int> series;
  for (const QString& name : others) ++series[seriesOf(name)];
  if (series.size() == 1 && shareHeader(candidates, others, progress)) return series.firstKey();
  series.removeIf([](const auto& entry) { return entry.value() < 2; });
  QStringList wildcards = series.keys();
  if (const QString all = "*." + QFileInfo(others.value(0)).suffix();
      candidates.matching(all).size() > 1 && shareHeader(candidates, candidates.matching(all), progress))
    wildcards = QStringList{all};
  Question question{QString("%1 holds %2.").arg(label, formatCount(members.size(), "file")),
                    oneOf("Use", "member", members)};
  wildcards.removeIf([&](const QString& wildcard) {
    try {
      if (!candidates.matching(wildcard).isEmpty())
        requireLikeParts({candidates[wildcard], {}, progress.silent()});
      return false;
    } catch (const ImportQuestion&) {
      return false;
    } catch (const Error& error) {
      question.cause += ' ' + error.message();
      return true;
    }
  });
  std::ranges::move(oneOf("To read several as one table, use", "member", wildcards),
                    std::back_inserter(question.answers));
  throw ImportQuestion(question);
}

QString findMember(const Candidates& candidates, const QString& wanted) {
  QStringList members = candidates.names;
  for (const QStringList& files : candidates.parts) members += files;
  if (members.contains(wanted) || (wanted.contains('*') && !candidates.matching(wanted).isEmpty()))
    return wanted;
  const QStringList found = namesMatching(members, QRegularExpression::escape(wanted));
  if (found.size() == 1) return found[0];
  throw ImportQuestion(
      QString("%1 holds %2 called %3.")
          .arg(candidates.container.label(), found.isEmpty() ? "no file" : "several files", wanted),
      oneOf("Use", "member", found.isEmpty() ? candidates.names : found));
}

QStringList titleFileNames(const QString& member) {
  QStringList names;
  for (const QString& name :
       {stemOf(member) + ".item", QString("u.item"), QString("movies.dat"), QString("movies.csv"),
        QString("movies.parquet"), QString("movie_titles.csv"), QString("movie_titles.txt")}) {
    if (besideIt(member, name) != member) names << besideIt(member, name);
  }
  return names;
}

}  // namespace

QStringList dataMembers(const QString& path, const Progress& progress) {
  const std::optional<Candidates> candidates = candidatesIn({path}, progress);
  return candidates ? candidates->names : QStringList();
}

DataFiles findDataFiles(const QString& path, const QString& member, const Progress& progress) {
  DataFiles files{{path}};
  for (const QString& name : titleFileNames(path)) {
    if (!files.titles && QFileInfo(path).isFile() && QFileInfo(name).isFile()) files.titles = Input{name};
  }
  for (QString wanted = member; const auto candidates = candidatesIn(files.data, progress); wanted.clear()) {
    const Input& container = candidates->container;
    const QStringList& members = candidates->names;
    if (container.members.size() == kMaxArchiveDepth) {
      throw Error(QString("%1 nests more than %2, which is the limit.")
                      .arg(container.label(), formatCount(kMaxArchiveDepth, "archive")));
    }
    const QString chosen =
        wanted.isEmpty() ? chooseMember(*candidates, progress) : findMember(*candidates, wanted);
    files.data = (*candidates)[chosen];
    if (const QString test = counterpartOf(chosen, members, kTestWords);
        wanted.isEmpty() && !test.isEmpty()) {
      files.test = (*candidates)[test];
      if (const QString validation = counterpartOf(chosen, members, kValidationWords); !validation.isEmpty())
        files.validation = (*candidates)[validation];
    }
    for (const QString& name : titleFileNames(chosen)) {
      if (!members.contains(name)) continue;
      files.titles = (*candidates)[name];
      break;
    }
  }
  return files;
}

Input findDataFile(const QString& path, const Progress& progress) {
  try {
    const DataFiles files = findDataFiles(path, {}, progress);
    if (!files.test) return files.data;
  } catch (const ImportQuestion&) {
    // --member chooses among the files of the data, so it is no answer here.
  }
  throw Error(QString("%1 holds several files. Name the one to read instead.").arg(path));
}

QString stemOf(const QString& path) {
  static const QRegularExpression packing(R"((?<=.)\.(gz|bz2|xz|zip)$)",
                                          QRegularExpression::CaseInsensitiveOption);
  const QString name = Input{path}.fileName();
  if (QFileInfo(path).isDir() && !name.endsWith(".parquet")) return name;
  const QString stem = QFileInfo(QString(name).remove(packing)).completeBaseName();
  return stem.isEmpty() ? name : stem;
}

}  // namespace asnmf
