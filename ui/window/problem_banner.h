#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include "ui/window/file_actions.h"

namespace asnmf {

// Says why the shown results are not complete and current, and offers the remedy. Hidden otherwise.
class ProblemBanner : public QFrame {
  Q_OBJECT

 public:
  ProblemBanner(Workspace& workspace, FileActions& files);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void refresh();

  Workspace& workspace_;
  QLabel* message_;
  QPushButton* remedy_;
};

}  // namespace asnmf
