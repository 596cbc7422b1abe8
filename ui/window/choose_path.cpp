#include "ui/window/choose_path.h"

#include <QFileDialog>

#include "ui/widgets/controls.h"
#include "ui/window/recent_files.h"

namespace asnmf {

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
