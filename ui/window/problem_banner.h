#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include "ui/workspace/workspace.h"

namespace asnmf {

// Says why the shown results are not complete and current, and offers the remedy. Hidden otherwise.
class ProblemBanner : public QFrame {
  Q_OBJECT

 public:
  explicit ProblemBanner(Workspace& workspace);

 Q_SIGNALS:
  void locateRequested();
  void importOptionsRequested();

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void refresh();
  void applyRemedy();

  Workspace& workspace_;
  QLabel* message_;
  QPushButton* remedy_;
};

}  // namespace asnmf
