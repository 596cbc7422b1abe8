#include "core/running/result_folder.h"

#include <QDataStream>

#include <xxhash.h>

#include "core/base/files.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "core/study_file/saved_fields.h"

namespace asnmf {
namespace {

// One request may have been answered with today's defaults, and with the settings of a saved study.
QString fileNameOf(const Result& result) {
  const auto [fit, rest] = ResultStore::keyOfResult(result);
  return QString("%1-%2.cell").arg(programVersion()).arg(keyOf(fit, rest, digest(resolvedBy(result))), 0, 16);
}

QByteArray checksumOf(const QByteArray& content) {
  return QByteArray::number(static_cast<qulonglong>(XXH3_64bits(content.data(), content.size())), 16);
}

// Null for a damaged file, which is of no use and is removed.
ResultPtr readResultFile(const QString& path) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) return nullptr;
  const QByteArray checksum = file.readLine().trimmed();
  const QByteArray content = file.readAll();
  if (checksum != checksumOf(content)) {
    if (file.error() == QFile::NoError) file.remove();
    return nullptr;
  }
  QDataStream stream(content);
  QJsonObject saved;
  stream >> saved;
  auto result = fromJson<Result>(saved, path);
  if (auto* cell = std::get_if<CellResult>(&result)) {
    for (auto& [measure, score] : cell->scores) {
      for (std::vector<float>* values : {&score.byUser, &score.ownErrors}) {
        QByteArray bytes;
        stream >> bytes;
        values->resize(bytes.size() / sizeof(float));
        std::ranges::copy(bytes, reinterpret_cast<char*>(values->data()));
      }
    }
    cell->spillIfLarge();
  }
  return std::make_shared<const Result>(std::move(result));
}

}  // namespace

void ResultFolder::write(const Result& result) const {
  QByteArray content;
  QDataStream stream(&content, QIODevice::WriteOnly);
  stream << toJson(result).toObject();
  if (const auto* cell = std::get_if<CellResult>(&result)) {
    for (const auto& [measure, score] : cell->scores) {
      for (const std::vector<float>& values : {cell->userScores(measure), score.ownErrors})
        stream << QByteArray::fromRawData(reinterpret_cast<const char*>(values.data()),
                                          std::ssize(values) * qsizetype{sizeof(float)});
    }
  }
  createFolder(path());
  writeFileAtomically(path() + '/' + fileNameOf(result), [&](QIODevice& file) {
    file.write(checksumOf(content) + '\n');
    file.write(content);
  });
}

QStringList ResultFolder::read(const std::function<void(const ResultPtr&)>& take) const {
  QStringList versions;
  int damaged = 0;
  for (const QString& name : folder_.entryList({"*.cell"}, QDir::Files, QDir::Time | QDir::Reversed)) {
    if (const QString version = name.section('-', 0, -2); version != programVersion()) {
      versions << version;
    } else if (const ResultPtr result = readResultFile(folder_.filePath(name))) {
      take(result);
    } else {
      ++damaged;
    }
  }
  versions.removeDuplicates();
  QStringList notes;
  if (!versions.isEmpty()) {
    notes << QString("%1 holds results of asnmf %2, whose defaults may differ. They are kept, and not used.")
                 .arg(path(), joinWithAnd(versions));
  }
  if (damaged > 0)
    notes << QString("%1 held %2. What the study needs of them is computed again.")
                 .arg(path(), formatCount(damaged, "damaged result"));
  return notes;
}

void ResultFolder::removeIfAllIn(const ResultStore& saved) {
  QSet<QString> used;
  for (const ResultPtr& result : saved.all()) used << fileNameOf(*result);
  QStringList names = folder_.entryList({QString(programVersion()) + "-*.cell"}, QDir::Files);
  if (!used.contains({names.begin(), names.end()})) return;
  // What a write leaves when the program is killed.
  names += folder_.entryList({QString(programVersion()) + "-*.cell.??????"}, QDir::Files);
  for (const QString& name : names) folder_.remove(name);
  QDir().rmdir(path());
}

}  // namespace asnmf
