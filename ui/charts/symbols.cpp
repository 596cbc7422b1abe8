#include "ui/charts/symbols.h"

#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "core/figures/figure_data.h"
#include "ui/charts/figure_layout.h"

namespace asnmf {
namespace {

constexpr double kHatchSpacing = 4;
constexpr double kSharedMarkerWidth = 9;

enum Hatch : unsigned { Rising = 1, Falling = 2, Horizontal = 4, Vertical = 8, Sparse = 16 };
constexpr std::array<unsigned, 12> kHatches = {Rising,
                                               0,
                                               Rising | Falling,
                                               Horizontal,
                                               Falling,
                                               Horizontal | Vertical,
                                               Vertical,
                                               Rising | Horizontal,
                                               Horizontal | Sparse,
                                               Falling | Vertical,
                                               Rising | Falling | Sparse,
                                               Falling | Sparse};

std::vector<QLineF> hatchLines(const QRectF& box, unsigned hatch) {
  std::vector<QLineF> lines;
  const double spacing = kHatchSpacing * ((hatch & Sparse) != 0 ? 2 : 1);
  const double diagonalSpacing = spacing * 1.4;
  for (int i = 1; i * diagonalSpacing < box.width() + box.height(); ++i) {
    // Where the line x + y = reach enters and leaves the box, measured from a bottom corner.
    const double reach = i * diagonalSpacing;
    const double from = std::max(0.0, reach - box.height());
    const double to = std::min(box.width(), reach);
    const double top = box.bottom() - (reach - from);
    const double bottom = box.bottom() - (reach - to);
    if ((hatch & Falling) != 0) lines.emplace_back(box.left() + from, top, box.left() + to, bottom);
    if ((hatch & Rising) != 0) lines.emplace_back(box.right() - from, top, box.right() - to, bottom);
  }
  for (int i = 1; (hatch & Horizontal) != 0 && i * spacing < box.height(); ++i) {
    const double y = box.bottom() - i * spacing;
    lines.emplace_back(box.left(), y, box.right(), y);
  }
  const int columns = std::max(2, qRound(box.width() / kHatchSpacing));
  for (int i = 1; (hatch & Vertical) != 0 && i < columns; ++i) {
    const double x = box.left() + i * box.width() / columns;
    lines.emplace_back(x, box.top(), x, box.bottom());
  }
  return lines;
}

QPolygonF starOutline(int points, double outer, double inner, double rotation) {
  QPolygonF outline;
  for (int corner = 0; corner < 2 * points; ++corner) {
    const double angle = rotation + corner * std::numbers::pi / points;
    outline << (corner % 2 == 0 ? outer : inner) * QPointF(std::sin(angle), -std::cos(angle));
  }
  return outline;
}

// Each of about the area of a circle of radius 1.
const std::array<QPolygonF, 16> kMarkerOutlines{
    QPolygonF(),  // That circle.
    QRectF(-0.88, -0.88, 1.76, 1.76),
    QList<QPointF>{{0, -1.3}, {1.2, 0.85}, {-1.2, 0.85}},
    QList<QPointF>{{0, -1.25}, {1.25, 0}, {0, 1.25}, {-1.25, 0}},
    QList<QPointF>{{0, 1.3}, {1.2, -0.85}, {-1.2, -0.85}},
    starOutline(4, 1.55, 0.55, 0),
    starOutline(4, 1.55, 0.55, std::numbers::pi / 4),
    QList<QPointF>{{1.3, 0}, {-0.85, 1.2}, {-0.85, -1.2}},
    QList<QPointF>{{-1.3, 0}, {0.85, 1.2}, {0.85, -1.2}},
    starOutline(5, 1.5, 0.65, 0),
    QList<QPointF>{{-1.15, -1.15}, {1.15, -1.15}, {-1.15, 1.15}, {1.15, 1.15}},
    starOutline(3, 1.7, 0.45, std::numbers::pi),
    QList<QPointF>{{-1.15, -1.15}, {-1.15, 1.15}, {1.15, -1.15}, {1.15, 1.15}},
    QRectF(-0.55, -1.4, 1.1, 2.8),
    starOutline(3, 1.7, 0.45, 0),
    QRectF(-1.4, -0.6, 2.8, 1.2)};

bool hasOpenMarkers(const Series& series) {
  return series.stroke == Series::Stroke::Dashed;
}

// No two series have the same marker, up to sixteen. A dashed line has the shape of the solid line of its
// colour, but open, which also lets a marker beneath it show through.
const QPolygonF& markerOutline(const Figure& figure, qsizetype series) {
  QList<std::pair<QString, bool>> earlier;
  QList<std::pair<QString, qsizetype>> shapes;
  std::pair<QString, qsizetype> shape;
  for (const Series& other : std::span(figure.series).first(series + 1)) {
    if (isBars(other)) continue;
    shape = {other.colour, earlier.count(std::pair(other.colour, hasOpenMarkers(other)))};
    earlier.append({other.colour, hasOpenMarkers(other)});
    if (!shapes.contains(shape)) shapes << shape;
  }
  return kMarkerOutlines[shapes.indexOf(shape) % kMarkerOutlines.size()];
}

// A line in the colour of some bars, with no legend entry of its own, shows its marker in theirs.
std::optional<qsizetype> lineSharingKey(const Figure& figure, qsizetype bars) {
  const auto line = std::ranges::find_if(figure.series, [&](const Series& other) {
    return other.kind == Series::Kind::Line && !other.inLegend && other.label.isEmpty() &&
           other.colour == figure.series[bars].colour && other.showMarkers && !other.points.empty();
  });
  if (line == figure.series.end()) return {};
  return line - figure.series.begin();
}

}  // namespace

QPen Symbols::linePen(qsizetype series, bool stale) const {
  const Series& line = figure_.series[series];
  QPen pen(theme_.colourOf(line, stale), 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin);
  if (line.stroke == Series::Stroke::Dashed) pen.setDashPattern({3, 2.6});
  if (line.stroke == Series::Stroke::Dotted) pen.setDashPattern({0.1, 2.1});
  return pen;
}

QColor Symbols::barFill(qsizetype series, bool stale) const {
  return theme_.faded(theme_.colourOf(figure_.series[series], stale), theme_.hatched ? 0.55 : 1);
}

qsizetype Symbols::markerStride(qsizetype series) const {
  const Series& line = figure_.series[series];
  if (line.showMarkers || line.kind == Series::Kind::Scatter) return 1;
  const bool toldApartByColour = std::ranges::any_of(figure_.series, [&](const Series& other) {
    return other.kind == line.kind && other.stroke == line.stroke && other.colour != line.colour;
  });
  return theme_.hatched && toldApartByColour ? std::ssize(line.points) / 8 + 1 : 0;
}

void Symbols::drawMarker(QPainter& painter, qsizetype series, QPointF at, bool stale) const {
  const Series& marked = figure_.series[series];
  constexpr std::size_t kMostFullSizeMarkers = 60;
  const bool crowded = marked.points.size() > kMostFullSizeMarkers && markerStride(series) == 1;
  // Markers that only name a line in greyscale must not be taken for marked values.
  const bool minor =
      marked.stroke == Series::Stroke::Faint || (marked.kind == Series::Kind::Line && !marked.showMarkers);
  const double radius = crowded ? 1.5 : minor ? 2.2 : 3;
  const bool open = hasOpenMarkers(marked);
  const QColor colour = theme_.colourOf(marked, stale);
  painter.setPen(open ? QPen(colour, 1) : QPen(Qt::NoPen));
  painter.setBrush(open ? QBrush(Qt::NoBrush) : QBrush(colour));
  const QPolygonF& outline = markerOutline(figure_, series);
  if (outline.isEmpty()) {
    painter.drawEllipse(at, radius, radius);
  } else {
    painter.drawPolygon(QTransform(radius, 0, 0, radius, at.x(), at.y()).map(outline));
  }
}

void Symbols::drawDot(QPainter& painter, QPointF at, const QColor& colour, bool filled) const {
  painter.setPen(QPen(colour, 1.2));
  painter.setBrush(filled ? colour : theme_.background);
  painter.drawEllipse(at, 3.1, 3.1);
}

void Symbols::drawLowerBound(QPainter& painter, QPointF centre, double width) const {
  constexpr double kHeight = 2.2;
  painter.setPen(QPen(theme_.text, 0.6, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.setBrush(theme_.background);
  painter.drawRect(QRectF(centre.x() - width / 2, centre.y() - kHeight / 2, width, kHeight));
}

void Symbols::drawHatching(QPainter& painter, qsizetype series, const QRectF& bar, bool stale) const {
  if (!theme_.hatched) return;
  const auto place = std::count_if(figure_.series.begin(), figure_.series.begin() + series, isBars);
  const std::vector<QLineF> lines = hatchLines(bar, kHatches[place % kHatches.size()]);
  painter.setPen(QPen(theme_.faded(theme_.text, stale ? 0.3 : 0.8), 0.5, Qt::SolidLine, Qt::FlatCap));
  painter.setBrush(Qt::NoBrush);
  painter.drawLines(lines.data(), static_cast<int>(lines.size()));
  painter.drawRect(bar);
}

double Symbols::legendKeyWidth(qsizetype series) const {
  if (figure_.dotPlot || series == kLowerBoundKey) return 9;
  const Series::Kind kind = figure_.series[series].kind;
  if (kind != Series::Kind::Bars) return kind == Series::Kind::Line ? 20 : 9;
  return (theme_.hatched ? 14 : 9) + (lineSharingKey(figure_, series) ? kSharedMarkerWidth : 0);
}

void Symbols::drawLegendKey(QPainter& painter, qsizetype series, const QRectF& box) const {
  if (series == kLowerBoundKey) return drawLowerBound(painter, box.center(), box.width());
  if (figure_.dotPlot) return drawDot(painter, box.center(), theme_.text, series == kFilledDotKey);
  const Series::Kind kind = figure_.series[series].kind;
  if (kind == Series::Kind::Bars) {
    const std::optional<qsizetype> line = lineSharingKey(figure_, series);
    const QRectF swatch = box.adjusted(0, 0, line ? -kSharedMarkerWidth : 0, 0);
    painter.fillRect(swatch, barFill(series, false));
    drawHatching(painter, series, swatch, false);
    if (line) drawMarker(painter, *line, {box.right() - 3, box.center().y()}, false);
    return;
  }
  if (kind == Series::Kind::Line) {
    painter.setPen(linePen(series, false));
    painter.drawLine(QLineF(box.left() + 1, box.center().y(), box.right() - 1, box.center().y()));
  }
  if (markerStride(series) > 0) drawMarker(painter, series, box.center(), false);
}

}  // namespace asnmf
