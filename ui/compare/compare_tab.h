#pragma once

#include <QComboBox>
#include <QLabel>

#include "ui/charts/figure_view.h"
#include "ui/export/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// The two charts of the paper's Figure 2, their numbers, and what the bound says.
class CompareTab : public QWidget {
  Q_OBJECT

 public:
  explicit CompareTab(Workspace& workspace);

  // Keeps the line's axis on this range, so that the line is seen to move during a drag.
  void holdLineRange(const std::optional<std::pair<double, double>>& range);

  FigureView* rateChart() const { return rateChart_; }
  FigureView* kChart() const { return kChart_; }

 private:
  QLayout* buildChoices();
  void refresh();
  void refreshChoices();

  Workspace& workspace_;
  FigureView* rateChart_;
  FigureView* kChart_;
  QComboBox* metric_;
  QComboBox* protocol_;
  QComboBox* line_;
  QComboBox* tableChoice_;
  TableView* table_;
  QLabel* sentence_;
  QLabel* formula_;
  Refresher* refresher_;
  std::optional<std::pair<double, double>> heldRange_;
};

}  // namespace asnmf
