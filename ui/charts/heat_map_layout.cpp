
#include <algorithm>
#include <array>
#include <numeric>

#include "ui/charts/axis_layout.h"
#include "ui/charts/plot_layouts.h"

namespace asnmf {
namespace {

constexpr double kColourKeyWidth = 9;
constexpr int kColourSteps = 255;

// Lightness falls steadily along the first ramp, so it survives greyscale print. The second is for signed
// values.
constexpr std::array<QRgb, 5> kSequentialRamp = {0xF6F9E6, 0xA5DAC0, 0x3FA7C4, 0x1F62A8, 0x11204F};
constexpr std::array<QRgb, 5> kDivergingRamp = {0xA84400, 0xEDAE6E, 0xF6F6F4, 0x7DB5D8, 0x08508A};

Scale colourScale(const HeatMap& map, const QRectF& plot) {
  Extent extent;
  extent.add(0);
  for (const double value : map.values) extent.add(value);
  if (extent.low < 0) {
    extent.add(-extent.low);
    extent.add(-extent.high);
  }
  return Scale::covering(extent, plot.bottom(), plot.top(), 24, Scale::Ends::OnData);
}

// Its pixels are steps along the ramp, or kColourSteps for a blank.
QImage rampImage(QSize size, const Scale& scale, const ChartTheme& theme) {
  const auto& ramp = scale.low < 0 ? kDivergingRamp : kSequentialRamp;
  QList<QRgb> colours;
  for (int index = 0; index < kColourSteps; ++index) {
    const double share = index / (kColourSteps - 1.0);
    // Zero stays near the colour of the page.
    const double along = (theme.isDark() && scale.low >= 0 ? 1 - share : share) * (ramp.size() - 1);
    const int step = std::min(static_cast<int>(along), static_cast<int>(ramp.size()) - 2);
    colours << blend(QColor(ramp[step]), QColor(ramp[step + 1]), along - step).rgb();
  }
  QImage image(size, QImage::Format_Indexed8);
  image.setColorTable(colours << theme.background.rgb());
  return image;
}

// Rows are equally tall, except that one whose name takes several lines gets the height that it needs.
std::vector<SpacedName> placeRows(FigureLayout& layout, const ChartTheme& theme, const QStringList& labels,
                                  double maxWidth) {
  std::vector<SpacedName> names;
  for (const QString& label : labels) names.push_back({TextBlock(label, theme.font(), maxWidth), 0});
  const auto heightWith = [&](double least) {
    return std::accumulate(names.begin(), names.end(), 0.0, [&](double sum, const SpacedName& name) {
      return sum + std::max(least, name.text.height());
    });
  };
  // The height of an ordinary row is found by fixed-point iteration.
  constexpr int kPasses = 20;
  const double height = layout.plot.height();
  const bool allNamed = heightWith(0) <= height;
  double least = height / labels.size();
  for (int pass = 0; allNamed && pass < kPasses; ++pass)
    least -= (heightWith(least) - height) / labels.size();
  const double stretch = height / heightWith(least);
  layout.rowEdges = {layout.plot.top()};
  for (SpacedName& name : names) {
    const double row = allNamed ? stretch * std::max(least, name.text.height()) : least;
    name.centre = layout.rowEdges.back() - layout.plot.top() + row / 2;
    layout.rowEdges.push_back(layout.rowEdges.back() + row);
  }
  return allNamed ? names : stackNames(layout, theme, labels, height, maxWidth);
}

}  // namespace

QRectF heatMapCell(const FigureLayout& layout, const HeatMap& map, qsizetype cell) {
  const qsizetype row = cell / map.columnLabels.size();
  const double width = layout.plot.width() / map.columnLabels.size();
  return {layout.plot.left() + cell % map.columnLabels.size() * width, layout.rowEdges[row], width,
          layout.rowEdges[row + 1] - layout.rowEdges[row]};
}

FigureLayout layOutHeatMapFrame(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                                const QRectF& area) {
  const HeatMap& map = *figure.heatMap;
  const Scale scale = colourScale(map, plot);
  FigureLayout layout;
  layout.plot = plot;

  const double left =
      addRowNames(layout, theme, placeRows(layout, theme, map.rowLabels, area.width() * 0.5), Qt::AlignLeft);
  addRotatedTitle(layout, theme, figure.y.title, scale, left, Qt::AlignLeft, area);
  const double bottom = map.groups.empty() ? addCategoryLabels(layout, theme, map.columnLabels, area)
                                           : addSpanLabels(layout, theme, map.groups, map.columnLabels.size(),
                                                           plot, area.height() / 4);
  addBottomTitle(layout, theme, figure.x.title, bottom, area);

  const QRectF key(plot.right() + 8, plot.top(), kColourKeyWidth, plot.height());
  QImage ramp = rampImage({1, kColourSteps}, scale, theme);
  for (int step = 0; step < kColourSteps; ++step) ramp.setPixel(0, kColourSteps - 1 - step, step);
  layout.rasters.push_back({key, ramp});
  addValueAxis(layout, theme, map.valueTitle, scale, key.right(), Qt::AlignRight, area);
  return layout;
}

void addHeatMapCells(FigureLayout& layout, const HeatMap& map, const ChartTheme& theme) {
  const Scale scale = colourScale(map, layout.plot);
  std::vector<Label> values;
  bool valuesFit = true;
  const int columns = static_cast<int>(map.columnLabels.size());
  QImage row = rampImage({columns, 1}, scale, theme);
  for (qsizetype cell = 0; cell < map.rowLabels.size() * columns; ++cell) {
    const QRectF box = heatMapCell(layout, map, cell);
    const bool blank = cell >= std::ssize(map.values) || !isDrawable(map.values[cell], false);
    const int step = blank ? kColourSteps
                           : qRound((scale.position(map.values[cell]) - scale.start) /
                                    (scale.end - scale.start) * (kColourSteps - 1));
    row.bits()[cell % columns] = static_cast<uchar>(step);
    // Viewers show hairlines between rows that only touch, so each reaches under the next.
    if (cell % columns == columns - 1)
      layout.rasters.push_back(
          {QRectF(layout.plot.left(), box.top(), layout.plot.width(), box.height() + 1) & layout.plot, row});
    if (blank || !valuesFit) continue;
    const bool fraction = scale.high >= 0.1 && scale.high < 10;
    const TextBlock text(fraction ? withMinusSign(QString::number(map.values[cell], 'f', 2))
                                  : formatValue(map.values[cell], 2),
                         theme.font());
    valuesFit = text.width() + 4 <= box.width() && text.height() <= box.height() + 0.01;
    QRectF place({}, text.size());
    place.moveCenter(box.center());
    values.push_back({text, place, qGray(row.color(step)) > 125 ? Qt::black : Qt::white});
  }
  if (valuesFit) layout.labels.insert(layout.labels.end(), values.begin(), values.end());
  // Lines between groups that are this narrow would hide them.
  if (layout.plot.width() < 6 * std::ssize(map.groups)) return;
  for (const ColumnSpan& group : map.groups) {
    const double x = heatMapCell(layout, map, group.first).left();
    if (group.first > 0)
      layout.axes.push_back({{x, layout.plot.top(), x, layout.plot.bottom()}, theme.axis()});
  }
}

}  // namespace asnmf
