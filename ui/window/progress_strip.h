#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QTimer>

#include "core/base/stopwatch.h"
#include "core/base/time_left.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// What is under way, how far it is, and Stop; and for a few seconds, what announce() or a menu item has to
// say. It hides when there is neither.
class ProgressStrip : public QWidget {
 public:
  ProgressStrip(Workspace& workspace, QWidget& window);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void showProgress(const Progress::State& state);
  void refresh();

  JobQueue& jobs_;
  QLabel* text_;
  QProgressBar* bar_;
  QWidget* work_;
  QString activity_;
  QString message_;
  QTimer messageShown_;
  TimeLeft timeLeft_;
  Stopwatch clock_;
};

}  // namespace asnmf
