#pragma once

#include <optional>

#include "ui/charts/figure_layout.h"

namespace asnmf {

// A figure laid out for one size. The screen, the files and the report all draw through it.
class FigureDrawing {
 public:
  // Lengths are in the painter's units.
  struct Options {
    QSizeF size;
    double textSize = kTextUnits;
    double smallestTextSize = kTextUnits;  // Text shrinks as far as this if the figure needs it.
    double margin = 0;
    QString placeholder = "No data";
    bool isFrame = false;  // The plot is left empty, for other figures.
  };

  struct Spot {
    QRectF box;
    QString description;
  };

  FigureDrawing(Figure figure, ChartTheme theme, const Options& options);

  bool fits() const { return layout_.fit != FigureLayout::Fit::TooSmall; }
  double textSize() const { return scale_ * kTextUnits; }
  const FigureLayout& layout() const { return layout_; }

  // Leaves the background to the caller.
  void paint(QPainter& painter) const;

  // The bar, point or cell at a position.
  std::optional<Spot> spotAt(QPointF position) const;

 private:
  Figure figure_;
  ChartTheme theme_;
  double scale_ = 1;
  FigureLayout layout_;
};

}  // namespace asnmf
