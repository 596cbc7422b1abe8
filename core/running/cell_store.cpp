#include "core/running/cell_store.h"

#include <QDataStream>
#include <QDir>

#include "core/base/files.h"
#include "core/base/version.h"
#include "core/study_file/results_json.h"

namespace asnmf {

namespace {

// A study has dozens of cells, whose scores would together outweigh the data.
CellResult spilledIfLarge(CellResult result) {
  constexpr std::size_t kMostBytesInMemory = 4'000'000;
  if (result.bytes() > kMostBytesInMemory) result.spillUserScores();
  return result;
}

}  // namespace

QStringList CellStore::otherVersions() const {
  QStringList versions;
  for (const QString& name : QDir(folder_).entryList({"*.cell"}, QDir::Files))
    versions << name.section('-', 0, -2);
  versions.removeDuplicates();
  versions.removeAll(programVersion());
  return versions;
}

void CellStore::keepIn(const QString& folder) {
  folder_ = folder;
}

QString CellStore::pathOf(const CellRequest& request) const {
  return QDir(folder_).filePath(
      QString("%1-%2.cell").arg(programVersion(), QString::number(request.key(), 16)));
}

std::shared_ptr<const CellResult> CellStore::find(const CellRequest& request) const {
  if (auto recent = memory_.peek<CellResult>(request.key()); recent || folder_.isEmpty()) return recent;
  QFile file(pathOf(request));
  if (!file.open(QIODevice::ReadOnly)) return nullptr;
  QDataStream stream(&file);
  QJsonObject saved;
  stream >> saved;
  if (stream.status() != QDataStream::Ok) return nullptr;
  CellResult result = cellResultFromJson(saved);
  for (auto& [measure, score] : result.scores) {
    for (std::vector<float>* values : {&score.byUser, &score.ownErrors}) {
      QByteArray bytes;
      stream >> bytes;
      values->resize(bytes.size() / sizeof(float));
      std::copy_n(bytes.constData(), values->size() * sizeof(float), reinterpret_cast<char*>(values->data()));
    }
  }
  if (stream.status() != QDataStream::Ok) return nullptr;
  return std::make_shared<const CellResult>(spilledIfLarge(std::move(result)));
}

std::shared_ptr<const CellResult> CellStore::record(const CellRequest& request, CellResult result) const {
  const auto write = [&](QIODevice& file) {
    QDataStream stream(&file);
    stream << toJson(result);
    for (const auto& [measure, score] : result.scores) {
      for (const std::vector<float>* values : {&score.byUser, &score.ownErrors})
        stream << QByteArray::fromRawData(reinterpret_cast<const char*>(values->data()),
                                          std::ssize(*values) * qsizetype{sizeof(float)});
    }
  };
  if (!folder_.isEmpty()) {
    createFolder(folder_);
    writeFileAtomically(pathOf(request), write);
  }
  return memory_.obtain(request.key(), [&] { return spilledIfLarge(std::move(result)); });
}

void CellStore::discardFolder() {
  QDir folder(folder_);
  // The second pattern is what a write leaves when the program is killed.
  for (const QString& name : folder.entryList({"*.cell", "*.cell.*"}, QDir::Files)) folder.remove(name);
  QDir().rmdir(std::exchange(folder_, {}));
}

}  // namespace asnmf
