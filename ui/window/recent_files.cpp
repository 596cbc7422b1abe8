#include "ui/window/recent_files.h"

#include <QDir>
#include <QSettings>

namespace asnmf {
namespace {

const QString kRecentKey = "window/recent";

}  // namespace

QStringList recentFiles() {
  return QSettings().value(kRecentKey).toStringList();
}

void rememberFile(const QString& path) {
  QStringList paths = recentFiles();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue(kRecentKey, paths.mid(0, 10));
}

QString recentFileText(const QString& path) {
  const QFileInfo file(path);
  return QString("%1  (%2)").arg(file.fileName(), file.dir().dirName()).replace('&', "&&");
}

}  // namespace asnmf
