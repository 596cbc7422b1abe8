#pragma once

#include <QStackedWidget>

#include "ui/export/figure_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/empty_page.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// Which model is best, the models in their order, and the two charts of the paper's Figure 2 or a table.
class CompareTab : public QWidget {
  Q_OBJECT

 public:
  // `offerModels` fills the menu of "Add a model".
  CompareTab(Workspace& workspace, const std::function<void(QMenu&)>& offerModels);

  // Keeps the line's axis on this range, so that the line is seen to move during a drag.
  void holdLineRange(const std::optional<std::pair<double, double>>& range);

  FigureView* rankingList() const { return ranking_; }
  FigureView* rateChart() const { return rateChart_; }
  FigureView* kChart() const { return kChart_; }

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  QWidget* buildAnswerCard(const std::function<void(QMenu&)>& offerModels);
  QWidget* buildCharts();
  void showTable(bool isShown);
  void fitListToModels();
  void refresh();
  void refreshAnswer();
  void refreshCharts();

  Workspace& workspace_;
  QLabel* headline_ = answerLabel("verdict");
  QLabel* detail_ = plainLabel();
  QLabel* warnings_ = noteLabel();
  QPushButton* metric_ = nullptr;
  QPushButton* table_ = nullptr;
  FigureView* ranking_ = new FigureView;
  FigureView* rateChart_ = new FigureView;
  FigureView* kChart_ = new FigureView;
  QLabel* lineSentence_ = plainLabel();
  QStackedWidget* below_ = new QStackedWidget;  // The charts, or the table.
  QWidget* content_ = nullptr;
  EmptyPage* noModels_ = new EmptyPage;
  Refresher* refresher_;
  std::optional<std::pair<double, double>> heldRange_;
};

}  // namespace asnmf
