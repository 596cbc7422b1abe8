#pragma once

#include <QLockFile>
#include <QMainWindow>
#include <QThreadPool>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Keeps a copy of an unsaved study until it is saved or given up, so that it outlives a crash or a kill.
class Recovery : public QObject {
 public:
  Recovery(Workspace& workspace, QMainWindow& window);
  // Removes the copy: a window that ends in order has asked about it.
  ~Recovery() override;

  // Offers the copies that other windows have left behind, the newest first. Calls `otherwise` unless the
  // user takes one.
  void offer(const std::function<void()>& otherwise);

 private:
  void keepCopy();
  void offerFirstOf(QStringList paths, const std::function<void()>& otherwise);

  Workspace& workspace_;
  QMainWindow& window_;
  QString path_;
  QLockFile lock_;  // Tells other processes that this copy's window is still running.
  QTimer delay_;
  QThreadPool writer_;  // One thread, so that writes and removals keep their order.
};

}  // namespace asnmf
