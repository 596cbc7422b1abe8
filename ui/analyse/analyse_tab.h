#pragma once

#include <QPushButton>
#include <QStackedWidget>

#include "ui/analyse/finding_pane.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// By how much the models differ, for whom, and at what cost.
class AnalyseTab : public QWidget {
 public:
  explicit AnalyseTab(Workspace& workspace);

 private:
  void buildPages();
  void refresh();

  Workspace& workspace_;
  QTabBar* bar_;
  QStackedWidget* pages_;
  QComboBox* focus_;
  QLabel* focusLabel_;
  QPushButton* perUser_;
  QPushButton* time_;
  FindingPane* differences_;
  FindingPane* users_;
  FindingPane* items_;
  FindingPane* times_;
  Refresher* refresher_;
};

}  // namespace asnmf
