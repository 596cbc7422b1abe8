#pragma once

#include "ui/export/figure_view.h"
#include "ui/stability/findings_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// The paper's bounds and their terms as curves over one input, following the sliders.
class ExplorerPage : public QWidget {
  Q_OBJECT

 public:
  explicit ExplorerPage(Workspace& workspace);

 Q_SIGNALS:
  void shown(bool isShown);

 protected:
  void showEvent(QShowEvent* /*event*/) override { Q_EMIT shown(true); }
  void hideEvent(QHideEvent* /*event*/) override { Q_EMIT shown(false); }

 private:
  void refresh();

  Workspace& workspace_;
  FigureView* curves_;
  FigureView* terms_;
  QComboBox* varied_;
  QComboBox* theorem_;
  FindingsView* findings_;
  Refresher* refresher_;
};

}  // namespace asnmf
