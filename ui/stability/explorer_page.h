#pragma once

#include "ui/charts/figure_view.h"
#include "ui/stability/findings_view.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// The paper's bounds and their terms as curves over one input, following the sliders.
class ExplorerPage : public QWidget {
 public:
  explicit ExplorerPage(Workspace& workspace);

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
