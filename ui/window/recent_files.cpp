#include "ui/window/recent_files.h"

#include <QDir>
#include <QFileDialog>
#include <QSettings>

#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

constexpr qsizetype kMostRecentFiles = 10;
const QString kRecentKey = "window/recent";

}  // namespace

QStringList recentFiles() {
  return QSettings().value(kRecentKey).toStringList();
}

void rememberFile(const QString& path) {
  QStringList paths = recentFiles();
  paths.removeAll(path);
  paths.prepend(path);
  QSettings().setValue(kRecentKey, paths.mid(0, kMostRecentFiles));
}

QString recentFileText(const QString& path) {
  const QFileInfo file(path);
  return withoutMnemonic(QString("%1  (%2)").arg(file.fileName(), file.dir().dirName()));
}

void choosePath(QWidget* window, const QString& title, Pick pick,
                const std::function<void(const QString&)>& chosen) {
  const QFileDialog* dialog = openFileDialog(window, title, pick, QFileInfo(recentFiles().value(0)).path());
  // Queued, so that the next dialog opens after this one has closed.
  QObject::connect(
      dialog, &QFileDialog::fileSelected, window,
      [window, chosen](const QString& path) { guarded(window, [&] { chosen(path); }); },
      Qt::QueuedConnection);
}

}  // namespace asnmf
