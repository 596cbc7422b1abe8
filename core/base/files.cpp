#include "core/base/files.h"

#include <QDir>
#include <QSaveFile>
#include <QSettings>
#include <QStandardPaths>

#include <xxhash.h>

#include <cerrno>
#include <filesystem>
#include <map>
#include <mutex>

#include "core/base/error.h"

namespace asnmf {
namespace {

// Qt 6.4 takes a write that a full disk cuts short for a success, and would commit the truncated file.
// Writing the rest brings out the error, whose cause Qt often loses.
template <class File>
class WholeFile : public File {
 public:
  using File::File;

  // Whether all of it arrived. Qt 6.4's commit() does not notice when its own last flush fails.
  bool fill(const std::function<void(QIODevice&)>& write) {
    write(*this);
    errno = 0;
    if (!failed_ && !this->flush()) noteFailure();
    return !failed_;
  }

 protected:
  qint64 writeData(const char* data, qint64 size) override {
    for (qint64 done = 0; done < size && !failed_;) {
      errno = 0;
      const qint64 written = File::writeData(data + done, size - done);
      if (written <= 0) noteFailure();
      done += written;
    }
    return failed_ ? -1 : size;
  }

 private:
  void noteFailure() {
    failed_ = true;
    if (errno != 0) this->setErrorString(qt_error_string(errno));
  }

  bool failed_ = false;
};

std::filesystem::path nativePath(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

bool isSameFile(const QString& first, const QString& second) {
  std::error_code missing;
  return std::filesystem::equivalent(nativePath(first), nativePath(second), missing);
}

// A file that the shell has opened as our output counts too: a new one in its place would not be that output.
bool isStream(const QString& path) {
  const QFileInfo info(path);
  return info.exists() && (!info.isFile() || isSameFile(path, "/dev/stdout"));
}

[[noreturn]] void failWriting(const QString& path, const QFileDevice& file) {
  throw Error(QString("Cannot write %1: %2.").arg(path, file.errorString()));
}

std::mutex inputsMutex;
std::map<QString, FileKind> inputs;  // By absolute path.

}  // namespace

bool isStudyPath(const QString& path) {
  return path.endsWith(".asnmf", Qt::CaseInsensitive);
}

void protectInput(const QString& path, FileKind kind) {
  const std::scoped_lock lock(inputsMutex);
  inputs[QFileInfo(path).absoluteFilePath()] = kind;
}

std::optional<FileKind> inputKind(const QString& path) {
  if (!QFileInfo(path).isFile()) return std::nullopt;
  const std::scoped_lock lock(inputsMutex);
  for (const auto& [input, kind] : inputs) {
    if (isSameFile(input, path)) return kind;
  }
  return std::nullopt;
}

void requireReplaceable(const QString& path, FileKind content) {
  if (content != FileKind::Study && isStudyPath(QFileInfo(path).canonicalFilePath()))
    throw Error(QString("%1 is a study, and would be overwritten. Write to another place.").arg(path));
  const std::optional<FileKind> read = inputKind(path);
  if (!read || (read == FileKind::Study && content == FileKind::Study)) return;
  throw Error(QString("%1 is an input, and would be overwritten. Write to another place.").arg(path));
}

void writeFileAtomically(const QString& path, const std::function<void(QIODevice&)>& write, FileKind kind) {
  requireReplaceable(path, kind);
  if (isStream(path)) {
    WholeFile<QFile> stream(path);
    if (!stream.open(QIODevice::WriteOnly | QIODevice::Append) || !stream.fill(write))
      failWriting(path, stream);
    return;
  }
  WholeFile<QSaveFile> file(path);
  if (!file.open(QIODevice::WriteOnly) || !file.fill(write) || !file.commit()) failWriting(path, file);
}

void writeFileAtomically(const QString& path, const QByteArray& content, FileKind kind) {
  writeFileAtomically(
      path, [&](QIODevice& file) { file.write(content); }, kind);
}

QString writeKeepingOthers(const QString& path, const std::function<void(QIODevice&)>& write) {
  const QFileInfo file(path);
  QSettings written(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/written.ini",
                    QSettings::IniFormat);
  const auto hashOf = [](const QString& of) { return QString::number(hashOfFile(of), 16); };
  QString kept;
  writeFileAtomically(path, [&](QIODevice& out) {
    write(out);
    if (isStream(path) || QFileInfo(path).size() == 0 ||
        written.value(file.absoluteFilePath()) == hashOf(path))
      return;
    kept = file.dir().filePath(unusedEarlierName(file.dir()) + '-' + file.fileName());
    if (!QFile::copy(path, kept)) throw Error(QString("Cannot keep a copy of %1 as %2.").arg(path, kept));
  });
  if (!isStream(path)) written.setValue(file.absoluteFilePath(), hashOf(path));
  if (kept.isEmpty() || (hashOf(kept) == hashOf(path) && QFile::remove(kept))) return {};
  return QString("%1 held something else, which is kept as %2.").arg(path, kept);
}

void writeToStandardOutput(const std::function<void(QIODevice&)>& write) {
  WholeFile<QFile> out;
  if (!out.open(stdout, QIODevice::WriteOnly) || !out.fill(write)) failWriting("to standard output", out);
}

QString unusedPath(const QString& parent, const QString& name) {
  const QString plain = QDir(parent).filePath(name);
  QString path = plain;
  for (int number = 2; QFileInfo::exists(path); ++number) path = plain + '-' + QString::number(number);
  return path;
}

QString unusedEarlierName(const QDir& folder) {
  for (int number = 1;; ++number) {
    QString name = QString("earlier-%1").arg(number);
    if (folder.entryList({name, name + "-*"}, QDir::AllEntries | QDir::System).isEmpty()) return name;
  }
}

QByteArray readWholeFile(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly))
    throw Error(QString("Cannot read %1: %2.").arg(path, file.errorString()));
  return file.readAll();
}

std::uint64_t hashOfFile(const QString& path, std::uint64_t otherwise) {
  QFile file(path);
  if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) return otherwise;
  std::uint64_t hash = 1;
  for (QByteArray block; !(block = file.read(1 << 20)).isEmpty();)
    hash = XXH3_64bits_withSeed(block.data(), block.size(), hash);
  return hash;
}

void createFolder(const QString& path) {
  std::error_code failure;
  std::filesystem::create_directories(nativePath(QDir(path).absolutePath()), failure);
  if (failure)
    throw Error(QString("Cannot create the folder %1: %2.").arg(path, qt_error_string(failure.value())));
}

}  // namespace asnmf
