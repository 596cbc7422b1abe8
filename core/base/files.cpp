#include "core/base/files.h"

#include <QDir>
#include <QSaveFile>

#include <xxhash.h>

#include "core/base/error.h"

namespace asnmf {
namespace {

// Qt 6.4 takes a write that a full disk cuts short for a success, and would commit the stump. Writing the
// rest brings out the error.
class WholeFile : public QSaveFile {
 public:
  using QSaveFile::QSaveFile;

 protected:
  qint64 writeData(const char* data, qint64 size) override {
    for (qint64 done = 0; done < size;) {
      const qint64 written = QSaveFile::writeData(data + done, size - done);
      if (written <= 0) return -1;
      done += written;
    }
    return size;
  }
};

}  // namespace

void writeFileAtomically(const QString& path, const std::function<void(QIODevice&)>& write) {
  WholeFile file(path);
  if (file.open(QIODevice::WriteOnly)) {
    write(file);
    // Qt 6.4's commit() does not notice when its own last flush fails, as on a full disk.
    if (file.flush() && file.commit()) return;
  }
  throw Error(QString("Cannot write %1: %2.").arg(path, file.errorString()));
}

void writeFileAtomically(const QString& path, const QByteArray& content) {
  writeFileAtomically(path, [&](QIODevice& file) { file.write(content); });
}

QString unusedPath(const QString& parent, const QString& name) {
  const QString plain = QDir(parent).filePath(name);
  QString path = plain;
  for (int number = 2; QFileInfo::exists(path); ++number) path = plain + '-' + QString::number(number);
  return path;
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
  if (!QDir().mkpath(path)) throw Error(QString("Cannot create the folder %1.").arg(path));
}

}  // namespace asnmf
