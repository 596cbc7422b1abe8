// The part of FigureDrawing that finds and describes what lies under the pointer.

#include <QTransform>

#include <algorithm>

#include "core/figures/figure_data.h"
#include "ui/charts/figure_drawing.h"
#include "ui/charts/plot_layouts.h"
#include "ui/charts/scale.h"

namespace asnmf {
namespace {

constexpr double kHoverReach = 9;

QRectF highlightAround(QPointF point) {
  return {point - QPointF(5, 5), QSizeF(10, 10)};
}

QString namedValue(const QString& name, const QString& value) {
  return name.isEmpty() ? value : name + ": " + value;
}

// `lines` name the point and give its value.
QString describeSpot(QStringList lines, const Point& point, const QStringList& remarks = {}) {
  if (point.low && point.high) {
    lines << QString("Interval: %1 to %2").arg(formatValue(*point.low, 4), formatValue(*point.high, 4));
  }
  lines << remarks;
  if (point.stale) lines << "Out of date";
  lines.removeAll("");
  return lines.join('\n');
}

QString describePoint(const Figure& figure, const Series& series, const Point& point) {
  const QStringList& categories = figure.x.categories;
  const QString x = categories.isEmpty() ? formatValue(point.x, 4) : categories.value(qRound(point.x));
  return describeSpot(
      {series.name, namedValue(figure.x.title, x.simplified()),
       namedValue((series.onRightAxis ? figure.rightY : figure.y).title, formatValue(point.y, 4))},
      point,
      {point.lowerBound ? namedValue(figure.lowerBoundName, formatValue(*point.lowerBound, 4)) : QString()});
}

// The whole row answers for its dot.
std::optional<FigureDrawing::Spot> dotSpot(const Figure& figure, const DotPlot& plot,
                                           const FigureLayout& layout, QPointF at) {
  if (!layout.plot.contains(at)) return {};
  const auto index =
      static_cast<std::size_t>((at.y() - layout.plot.top()) / layout.plot.height() * plot.rows.size());
  if (index >= plot.rows.size() || layout.marks[index].empty()) return {};
  const DotPlot::Row& row = plot.rows[index];
  return FigureDrawing::Spot{
      plot.isRanking ? layout.marks[index].front().bar : highlightAround(layout.marks[index].front().at),
      describeSpot({row.label, namedValue(figure.x.title, formatValue(row.point.y, 4))}, row.point,
                   {row.filled ? plot.filledMeans : plot.hollowMeans, row.note})};
}

std::optional<FigureDrawing::Spot> cellSpot(const Figure& figure, const HeatMap& map,
                                            const FigureLayout& layout, QPointF at) {
  const QRectF& plot = layout.plot;
  const auto column = static_cast<qsizetype>((at.x() - plot.left()) / plot.width() * map.columnLabels.size());
  const qsizetype row = std::ranges::upper_bound(layout.rowEdges, at.y()) - layout.rowEdges.begin() - 1;
  const qsizetype cell = row * map.columnLabels.size() + column;
  if (!plot.contains(at) || column >= map.columnLabels.size() || row >= map.rowLabels.size() ||
      cell >= std::ssize(map.values)) {
    return {};
  }
  const QStringList lines = {namedValue(figure.y.title, map.rowLabels[row]), map.columnLabels[column],
                             namedValue(map.valueTitle, formatValue(map.values[cell], 4))};
  return FigureDrawing::Spot{heatMapCell(layout, map, cell), lines.join('\n')};
}

std::optional<FigureDrawing::Spot> tileSpot(const Tiles& grid, const FigureLayout& layout, QPointF at) {
  const auto box = std::ranges::find_if(layout.tiles, [&](const QRectF& tile) { return tile.contains(at); });
  if (box == layout.tiles.end()) return {};
  const Tiles::Tile& tile = grid.tiles[box - layout.tiles.begin()];
  QString text = tile.note.isEmpty() ? tile.name : namedValue(tile.name, tile.note);
  const auto feature = static_cast<qsizetype>((at.x() - box->left()) / box->width() * grid.features.size());
  if (grid.kind == Tiles::Kind::Profiles && feature < grid.features.size())
    text += '\n' + namedValue(grid.features[feature], formatValue(tile.values[feature]));
  return FigureDrawing::Spot{*box, text};
}

// The nearest point within reach wins over a bar.
std::optional<FigureDrawing::Spot> markSpot(const Figure& figure, const FigureLayout& layout, QPointF at) {
  std::optional<FigureDrawing::Spot> spot;
  double nearest = kHoverReach;
  for (std::size_t index = 0; index < layout.marks.size(); ++index) {
    const bool bars = isBars(figure.series[index]);
    for (const Mark& mark : layout.marks[index]) {
      const bool onBar = bars && mark.bar.adjusted(0, -4, 0, 4).contains(at);
      const double distance = bars ? kHoverReach - (onBar ? 0.01 : 0) : QLineF(mark.at, at).length();
      if (distance >= nearest) continue;
      nearest = distance;
      spot = {bars ? mark.bar : highlightAround(mark.at),
              describePoint(figure, figure.series[index], mark.point)};
    }
  }
  return spot;
}

}  // namespace

std::optional<FigureDrawing::Spot> FigureDrawing::spotAt(QPointF position) const {
  if (!hasData(figure_)) return {};
  const QPointF at = position / scale_;
  std::optional<Spot> spot = figure_.heatMap   ? cellSpot(figure_, *figure_.heatMap, layout_, at)
                             : figure_.tiles   ? tileSpot(*figure_.tiles, layout_, at)
                             : figure_.dotPlot ? dotSpot(figure_, *figure_.dotPlot, layout_, at)
                                               : markSpot(figure_, layout_, at);
  if (spot) spot->box = QTransform::fromScale(scale_, scale_).mapRect(spot->box);
  return spot;
}

}  // namespace asnmf
