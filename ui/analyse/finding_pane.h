#pragma once

#include <QBoxLayout>
#include <QLabel>

#include "core/report/analysis/analyses.h"
#include "ui/export/figure_view.h"

namespace asnmf {

// A finding's sentence above its chart.
class FindingPane : public QWidget {
 public:
  explicit FindingPane(const QString& name);

  void setFinding(const Finding& finding, const QString& placeholder);
  // Between the sentence and the chart.
  void addControl(QWidget* control, Qt::Alignment alignment = Qt::AlignLeft);
  // Keeps room for a sentence of this many lines, so that neighbouring charts line up.
  void reserveLines(int lines);

 private:
  QLabel* sentence_;
  FigureView* chart_;
};

}  // namespace asnmf
