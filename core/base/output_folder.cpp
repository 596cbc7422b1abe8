#include "core/base/output_folder.h"

#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QScopeGuard>

#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

QString contentHashOf(const QString& path) {
  return QString::number(hashOfFile(path), 16);
}

bool isTaken(const QString& path) {
  const QFileInfo info(path);
  return info.exists() || info.isSymLink();
}

// Empty for a file at the top.
QString subfolderOf(const QString& name) {
  return name.section('/', 0, -2);
}

void moveFile(const QString& from, const QString& to) {
  createFolder(QFileInfo(to).path());
  if (std::rename(QFile::encodeName(from), QFile::encodeName(to)) != 0)
    throw Error(QString("Cannot write %1: %2.").arg(to, qt_error_string(errno)));
}

}  // namespace

// What the program wrote of one set, as far as those files are still there.
class OutputFolder::FileList {
 public:
  FileList(const OutputFolder& folder, const QString& set) : path_(folder.recordPath(set + ".json")) {
    if (!QFile::exists(path_)) return;
    const QJsonDocument list = QJsonDocument::fromJson(readWholeFile(path_));
    series = list["series"].toString();
    const QJsonObject files = list["files"].toObject();
    // A list that came with somebody else's folder must not lead out of it.
    static const QRegularExpression within("^([^/.]+/)?[^/]+$");
    for (const QString& name : files.keys()) {
      if (name.contains(within) && QFileInfo(folder.filePath(name)).isFile() &&
          (subfolderOf(name).isEmpty() || !QFileInfo(folder.filePath(subfolderOf(name))).isSymLink()))
        hashes[name] = files[name].toVariant().toStringList();
    }
  }

  void save() const {
    QJsonObject files;
    for (const QString& name : hashes.keys()) files[name] = QJsonArray::fromStringList(hashes[name]);
    writeFileAtomically(path_, QJsonDocument(QJsonObject{{"series", series}, {"files", files}}).toJson());
  }

  // By file name, of its content as it was written: two while it is being replaced.
  QMap<QString, QStringList> hashes;
  QString series;

 private:
  QString path_;
};

OutputFolder::OutputFolder(const QString& path, Lock lock) : folder_(path), lock_(recordPath("lock")) {
  createFolder(path);
  createFolder(recordPath({}));
  if (!lock_.open(QIODevice::ReadWrite))
    throw Error(QString("Cannot write in %1: %2.").arg(path, lock_.errorString()));
  // Unlike a QLockFile, this ends with its process on whichever host of a cluster that ran.
  if (flock(lock_.handle(), (lock == Lock::Shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK)
    throw Error(QString("%1 is in use by another asnmf. Wait for it, or name another folder.").arg(path));
}

bool OutputFolder::hasSubfolders() const {
  return std::ranges::any_of(FileList(*this, kResults).hashes.keys(),
                             [](const QString& name) { return name.contains('/'); });
}

void OutputFolder::requireFree(const QStringList& names, const QString& set) const {
  const FileList list(*this, set);
  for (const QString& name : names) {
    const QFileInfo subfolder(filePath(subfolderOf(name)));
    const bool isBlocked = name.contains('/') && (subfolder.isFile() || subfolder.isSymLink());
    const QString target = isBlocked ? subfolder.filePath() : filePath(name);
    requireReplaceable(target, isStudyPath(name) ? FileKind::Study : FileKind::Other);
    if (list.hashes.contains(name) || isStudyPath(name) || !isTaken(target)) continue;
    throw Error(QString("%1 was not written by this command, and would be overwritten. Move it away, or name "
                        "another folder.")
                    .arg(target));
  }
}

QStringList OutputFolder::publish(const Write& write, Earlier earlier, const QString& set) const {
  return publish(write, earlier, set, {});
}

QStringList OutputFolder::publish(const Write& write, std::uint64_t series, const QString& set) const {
  const QString wanted = QString::number(series, 16);
  return publish(write, FileList(*this, set).series == wanted ? Earlier::Continued : Earlier::Kept, set,
                 wanted);
}

QStringList OutputFolder::publish(const Write& write, Earlier earlier, const QString& set,
                                  const QString& series) const {
  QDir staging(recordPath("staging"));
  staging.removeRecursively();
  createFolder(staging.path());
  const auto cleanUp = qScopeGuard([&] { staging.removeRecursively(); });
  write(staging.path());
  QMap<QString, QString> arriving;
  for (QDirIterator file(staging.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
       file.hasNext();) {
    const QString staged = file.nextFileInfo().absoluteFilePath();
    arriving[staging.relativeFilePath(staged)] = contentHashOf(staged);
  }
  requireFree(arriving.keys(), set);

  FileList list(*this, set);
  QStringList names = list.hashes.keys() + arriving.keys();
  names.removeDuplicates();
  QStringList kept;
  QStringList removed;
  QStringList edited;
  for (const QString& name : names) {
    if (!isTaken(filePath(name))) continue;
    const QString present = contentHashOf(filePath(name));
    const QStringList written = list.hashes.value(name);
    const bool isInTheWay = arriving.contains(name);
    if (present == arriving.value(name)) continue;
    const bool isNeeded = earlier != Earlier::Replaced && inputKind(filePath(name));
    if (!isInTheWay && (earlier == Earlier::Continued || isNeeded)) continue;
    if (written.contains(present)) {
      if (earlier == Earlier::Kept || (earlier == Earlier::StudyKept && isStudyPath(name))) {
        kept << name;
      } else if (!isInTheWay) {
        removed << name;
      }
    } else if (isInTheWay && (isStudyPath(name) || !written.contains(arriving[name]))) {
      kept << name;
    } else {
      // The edit is of just what would be written again, or of a file that no longer is.
      edited << name;
      arriving.remove(name);
    }
  }

  // In an order that a kill can interrupt anywhere: no file arrives before it is listed.
  QStringList notes = setAside(kept);
  for (const QString& name : removed) QFile::remove(filePath(name));
  for (const QString& name : kept + removed) {
    list.hashes.remove(name);
    if (name.contains('/')) folder_.rmdir(subfolderOf(name));  // Only once it is empty.
  }
  for (const QString& name : arriving.keys()) list.hashes[name] << arriving[name];
  list.series = series;
  list.save();
  for (const QString& name : arriving.keys()) {
    moveFile(staging.filePath(name), filePath(name));
    list.hashes[name] = QStringList{arriving[name]};
  }
  list.save();
  if (!edited.isEmpty()) notes << QString("Left in %1 as you edited: %2.").arg(path(), joinWithAnd(edited));
  return notes;
}

QStringList OutputFolder::setAside(QStringList names) const {
  constexpr qsizetype kMostNamed = 5;
  const QString stem = unusedEarlierName(folder_);
  // Studies go last: while one is there, the next command can tell that its files are to be kept.
  const auto others = std::stable_partition(names.begin(), names.end(), std::not_fn(isStudyPath));
  const QStringList files(names.begin(), others);
  QStringList notes;
  if (!files.isEmpty()) {
    notes << QString("Kept in %1, as edited or part of earlier work: %2.")
                 .arg(filePath(stem),
                      files.size() > kMostNamed ? formatCount(files.size(), "file") : joinWithAnd(files));
  }
  for (const QString& name : names) {
    const QString target = filePath(stem + (isStudyPath(name) ? '-' : '/') + name);
    moveFile(filePath(name), target);
    if (isStudyPath(name)) notes << QString("The folder's earlier study is kept as %1.").arg(target);
  }
  return notes;
}

}  // namespace asnmf
