
#include <algorithm>
#include <array>
#include <numeric>

#include "ui/charts/axis_layout.h"
#include "ui/charts/plot_layouts.h"

namespace asnmf {
namespace {

constexpr double kColourKeyWidth = 9;
constexpr int kColourKeySteps = 64;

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

QColor colourAt(const Scale& scale, double position, const ChartTheme& theme) {
  const auto& ramp = scale.low < 0 ? kDivergingRamp : kSequentialRamp;
  const double share = (position - scale.start) / (scale.end - scale.start);
  // Zero stays near the colour of the page.
  const double along = (theme.isDark() && scale.low >= 0 ? 1 - share : share) * (ramp.size() - 1);
  const int step = std::clamp(static_cast<int>(along), 0, static_cast<int>(ramp.size()) - 2);
  return blend(QColor(ramp[step]), QColor(ramp[step + 1]), along - step);
}

// Viewers show hairlines between boxes that only touch, so each reaches under those that are drawn after it.
QRectF underNeighbours(const QRectF& box, const QRectF& whole) {
  return box.adjusted(0, 0, box.width() / 2, std::min(box.height() / 2, 2.0)) & whole;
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
  addBottomTitle(layout, theme, figure.x.title, addCategoryLabels(layout, theme, map.columnLabels, area),
                 area);

  const QRectF key(plot.right() + 8, plot.top(), kColourKeyWidth, plot.height());
  for (int step = 0; step < kColourKeySteps; ++step) {
    const double height = key.height() / kColourKeySteps;
    const QRectF box(key.left(), key.top() + step * height, key.width(), height);
    layout.patches.push_back({underNeighbours(box, key), colourAt(scale, box.center().y(), theme)});
  }
  addValueAxis(layout, theme, map.valueTitle, scale, key.right(), Qt::AlignRight, area);
  return layout;
}

void addHeatMapCells(FigureLayout& layout, const HeatMap& map, const ChartTheme& theme) {
  const Scale scale = colourScale(map, layout.plot);
  std::vector<Label> values;
  bool valuesFit = true;
  for (qsizetype cell = 0; cell < map.rowLabels.size() * map.columnLabels.size(); ++cell) {
    const QRectF box = heatMapCell(layout, map, cell);
    const bool blank = cell >= std::ssize(map.values) || !isDrawable(map.values[cell], false);
    const QColor colour = blank ? theme.background : colourAt(scale, scale.position(map.values[cell]), theme);
    layout.patches.push_back({underNeighbours(box, layout.plot), colour});
    if (blank || !valuesFit) continue;
    const bool fraction = scale.high >= 0.1 && scale.high < 10;
    const TextBlock text(fraction ? withMinusSign(QString::number(map.values[cell], 'f', 2))
                                  : formatValue(map.values[cell], 2),
                         theme.font());
    valuesFit = text.width() + 4 <= box.width() && text.height() <= box.height() + 0.01;
    QRectF place({}, text.size());
    place.moveCenter(box.center());
    values.push_back({text, place, qGray(colour.rgb()) > 125 ? Qt::black : Qt::white});
  }
  if (valuesFit) layout.labels.insert(layout.labels.end(), values.begin(), values.end());
}

}  // namespace asnmf
