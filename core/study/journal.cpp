#include "core/study/journal.h"

#include <QDataStream>
#include <QDir>

#include "core/base/files.h"
#include "core/base/version.h"
#include "core/study/results_json.h"

namespace asnmf {

Journal::Journal(QString folder) : folder_(std::move(folder)) {
  createFolder(folder_);
}

QString Journal::pathOf(std::uint64_t fingerprint) const {
  return QDir(folder_).filePath(
      QString("%1-%2.cell").arg(programVersion(), QString::number(fingerprint, 16)));
}

std::optional<CellResult> Journal::find(std::uint64_t fingerprint) const {
  QFile file(pathOf(fingerprint));
  if (!file.open(QIODevice::ReadOnly)) return std::nullopt;
  QDataStream stream(&file);
  stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
  QJsonObject saved;
  stream >> saved;
  if (stream.status() != QDataStream::Ok) return std::nullopt;
  CellResult result = cellResultFromJson(saved);
  for (auto& [measure, score] : result.scores) {
    QList<float> byUser;
    stream >> byUser;
    score.byUser.assign(byUser.begin(), byUser.end());
  }
  return stream.status() == QDataStream::Ok ? std::optional(result) : std::nullopt;
}

void Journal::record(std::uint64_t fingerprint, const CellResult& result) const {
  writeFileAtomically(pathOf(fingerprint), [&](QIODevice& file) {
    QDataStream stream(&file);
    stream.setFloatingPointPrecision(QDataStream::SinglePrecision);
    stream << toJson(result);
    for (const auto& [measure, score] : result.scores)
      stream << QList<float>(score.byUser.begin(), score.byUser.end());
  });
}

void Journal::discard() const {
  QDir folder(folder_);
  // The second pattern is what a write leaves when the program is killed.
  for (const QString& name : folder.entryList({"*.cell", "*.cell.*"}, QDir::Files)) folder.remove(name);
  QDir().rmdir(folder_);
}

}  // namespace asnmf
