#pragma once

#include <QWidget>

#include "core/figures/figure.h"

namespace asnmf {

class FigureView;

// Two charts of the same models. Where they are short of height, one legend serves both.
class ChartPair : public QWidget {
 public:
  ChartPair(FigureView* left, FigureView* right);

  // Call it after giving the charts their figures.
  void followFigures();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void chooseLegends();

  FigureView* left_;
  FigureView* right_;
  QWidget* legend_;
  QList<std::pair<QString, QString>> entries_;  // Names and colours.
};

}  // namespace asnmf
