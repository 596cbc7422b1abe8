#include "core/io/formats/data_files.h"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>
#include <QRegularExpression>

#include "core/base/text.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/table_parts.h"
#include "core/io/options/import_limits.h"
#include "core/io/options/import_question.h"

namespace asnmf {
namespace {

// Hidden files, documents, pictures and scripts, and what hubs, Spark and Dask leave beside their parts.
constexpr const char* kNoData =
    R"(__MACOSX/.*|[.~][^/]*|(readme|licen[cs]e)[^/]*|[^/]*\.(md|pdf|html?|png|jpe?g|sh|pl|py)|)"
    R"(_SUCCESS|_(common_)?metadata|_(started|committed)_\d+|_temporary/.*|dataset_infos?\.json)";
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
    if (!parts.contains(name)) return container.child(name);
    return {container.path, container.members, parts[name], QFileInfo(name).fileName()};
  }
};

// Hubs and pipelines keep their Parquet files in folders below the one that is downloaded.
QStringList parquetFilesBelow(const QDir& folder, const Progress& progress) {
  QStringList files;
  for (QDirIterator entry(folder.path(), QDir::Files, QDirIterator::Subdirectories); entry.hasNext();) {
    progress.check();
    const QString path = entry.next();
    if (path.endsWith(".parquet")) files << folder.relativeFilePath(path);
  }
  files.sort();
  return files;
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
  // Its folder also holds the rows that were since deleted or changed.
  if (QFileInfo::exists(input.path + "/_delta_log") || !namesMatching(*members, "_delta_log/.*").isEmpty())
    throw Error(QString("%1 is a Delta Lake table. Save it as plain Parquet or CSV.").arg(input.label()));

  QStringList names = without(*members, kNoData);
  if (QFileInfo(input.path).isDir() && without(names, kTitleTables).isEmpty()) {
    names += without(parquetFilesBelow(input.path, progress), kNoData);
    names.removeDuplicates();
  }
  const QMap<QString, QStringList> parts = findTableParts(input, names);
  QSet<QString> partFiles;
  for (const QStringList& files : parts) partFiles.unite({files.begin(), files.end()});
  names.removeIf([&](const QString& name) { return partFiles.contains(name); });
  return Candidates{input, names + parts.keys(), parts};
}

QString besideIt(const QString& member, const QString& name) {
  return member.left(member.lastIndexOf('/') + 1) + name;
}

QString testFileOf(const QString& member) {
  const QString name = QFileInfo(member).fileName();
  return name.startsWith("train.") ? besideIt(member, "test." + name.section('.', 1)) : QString();
}

QString chooseMember(const Input& container, const QStringList& members) {
  if (members.isEmpty()) throw Error(QString("%1 holds no data file.").arg(container.label()));
  if (members.size() == 1) return members[0];
  for (const char* usual : {R"(u\.data)", R"(ratings\.[^/]+)", R"([^/]+\.inter)"}) {
    if (const QStringList found = namesMatching(members, usual); found.size() == 1) return found[0];
  }
  const QStringList training = namesMatching(members, R"(train\.[^/]+)");
  if (training.size() == 1 && members.contains(testFileOf(training[0]))) return training[0];
  const QStringList others = without(members, kTitleTables);
  if (others.size() == 1) return others[0];
  throw ImportQuestion(QString("%1 holds %2.").arg(container.label(), formatCount(members.size(), "file")),
                       oneOf("Use", "member", members));
}

QString findMember(const Input& container, const QStringList& members, const QString& wanted) {
  if (members.contains(wanted)) return wanted;
  const QStringList found = namesMatching(members, QRegularExpression::escape(wanted));
  if (found.size() == 1) return found[0];
  throw ImportQuestion(QString("%1 holds %2 called %3.")
                           .arg(container.label(), found.isEmpty() ? "no file" : "several files", wanted),
                       oneOf("Use", "member", found.isEmpty() ? members : found));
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
        wanted.isEmpty() ? chooseMember(container, members) : findMember(container, members, wanted);
    files.data = (*candidates)[chosen];
    if (wanted.isEmpty() && members.contains(testFileOf(chosen)))
      files.test = (*candidates)[testFileOf(chosen)];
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
