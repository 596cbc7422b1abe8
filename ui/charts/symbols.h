#pragma once

#include <QPen>
#include <QRectF>

#include "core/figures/figure.h"
#include "ui/charts/chart_theme.h"

class QPainter;

namespace asnmf {

// How the series of one figure differ by more than colour, in the plot and in the legend alike.
class Symbols {
 public:
  Symbols(const Figure& figure, const ChartTheme& theme) : figure_(figure), theme_(theme) {}

  QPen linePen(qsizetype series, bool stale) const;
  QColor barFill(qsizetype series, bool stale) const;

  void drawMarker(QPainter& painter, qsizetype series, QPointF at, bool stale) const;
  void drawDot(QPainter& painter, QPointF at, const QColor& colour, bool filled) const;
  // Across a bar, or in the legend. It shows on any colour.
  void drawLowerBound(QPainter& painter, QPointF centre, double width) const;
  // Does nothing unless the theme is hatched. Hatching is made of lines: Qt's patterns are bitmaps.
  void drawHatching(QPainter& painter, qsizetype series, const QRectF& bar, bool stale) const;
  double legendKeyWidth(qsizetype series) const;
  void drawLegendKey(QPainter& painter, qsizetype series, const QRectF& box) const;

  // Every how many points a line has a marker; 0 for none.
  qsizetype markerStride(qsizetype series) const;

 private:
  const Figure& figure_;
  const ChartTheme& theme_;
};

}  // namespace asnmf
