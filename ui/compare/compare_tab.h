#pragma once

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>

#include "ui/compare/chart_pair.h"
#include "ui/export/figure_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// Which model is best, the two charts of the paper's Figure 2 with what their line says, and the tables.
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
  void chooseMetric(int code);
  void refresh();
  void refreshChoices();
  void refreshLineText();

  Workspace& workspace_;
  QLabel* verdict_;
  FigureView* rateChart_;
  FigureView* kChart_;
  ChartPair* charts_;
  QComboBox* metric_;
  QComboBox* k_;
  QComboBox* protocol_;
  QLabel* protocolLabel_;
  QComboBox* line_;
  QLabel* sentence_;
  QLabel* details_;
  QAbstractButton* showDetails_;
  Refresher* refresher_;
  std::optional<std::pair<double, double>> heldRange_;
};

}  // namespace asnmf
