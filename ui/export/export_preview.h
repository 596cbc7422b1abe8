#pragma once

#include <QWidget>

#include <optional>

#include "ui/charts/figure_drawing.h"

namespace asnmf {

// A sheet of paper with a printed figure on it, scaled to the widget.
class ExportPreview : public QWidget {
 public:
  explicit ExportPreview(QWidget* parent);

  // Without a drawing the sheet is blank.
  void setSheet(QSizeF points, std::optional<FigureDrawing> drawing);

  QSize sizeHint() const override { return {640, 420}; }
  QSize minimumSizeHint() const override { return {320, 220}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QSizeF points_;
  std::optional<FigureDrawing> drawing_;
};

}  // namespace asnmf
