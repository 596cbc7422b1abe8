
#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "ui/charts/axis_layout.h"
#include "ui/charts/bar_values.h"
#include "ui/charts/plot_layouts.h"

namespace asnmf {
namespace {

constexpr double kBandShare = 0.36;
constexpr double kFullBandShare = 0.4;  // For several lines on a logarithmic axis.
constexpr double kTallestBand = 120;
constexpr double kBandGap = 12;
constexpr double kValueLabelRoom = 12;
constexpr double kWidestBar = 44;
constexpr int kManyBars = 6;  // In a group, which then gives less of its room to the gap.

bool hasPlace(const Figure& figure, const Series& series, const Point& point) {
  const bool logarithmic = (series.onRightAxis ? figure.rightY : figure.y).logarithmic;
  const qsizetype categories = figure.x.categories.size();
  return isDrawable(point.y, logarithmic) &&
         (categories > 0 || isBars(series) ? point.x > -0.5 && point.x < categories - 0.5
                                           : isDrawable(point.x, figure.x.logarithmic));
}

// `barRoom` is what a bar's value takes beyond the bar's end.
Scale verticalScale(const Figure& figure, bool right, double bottom, double top, double barRoom = 0) {
  Extent extent = Extent::of(right ? figure.rightY : figure.y);
  bool showsValues = false;
  for (const Series& series : figure.series) {
    if (series.onRightAxis != right) continue;
    showsValues = showsValues || ((series.showValues || isLabelled(series)) && !isBars(series));
    for (const Point& point : series.points) {
      if (!hasPlace(figure, series, point)) continue;
      extent.addWithInterval(point);
      // A logarithmic axis has no zero; its shortest bar still needs some length.
      if (isBars(series)) extent.add(extent.logarithmic ? point.y / 1.5 : 0);
    }
  }
  if (showsValues) top += kValueLabelRoom;
  if (showsValues && extent.low < 0) extent.add(extent.low - (extent.high - extent.low) * 0.1);
  const auto between = [&](double start, double end) {
    return Scale::covering(extent, start, end, extent.logarithmic ? 17 : 19, Scale::Ends::OnTicks);
  };
  Scale scale = between(bottom, top);
  // The axis gives up only the room that its rounded ends do not leave anyway.
  const double room = std::min(barRoom, (bottom - top) * (extent.low < 0 ? 0.35 : 0.5));
  while (room > 0 && !extent.isEmpty()) {
    const bool lacksAbove = scale.position(extent.high) < top + room;
    const bool lacksBelow = extent.low < 0 && scale.position(extent.low) > bottom - room;
    if (!lacksAbove && !lacksBelow) break;
    scale = between(scale.start - (lacksBelow ? 1 : 0), scale.end + (lacksAbove ? 1 : 0));
  }
  return scale;
}

Scale numericScale(const Figure& figure, const ChartTheme& theme, const QRectF& plot) {
  constexpr std::size_t kMostNamedValues = 12;
  Extent extent = Extent::of(figure.x);
  std::set<double> tried;
  for (const Series& series : figure.series) {
    for (const Point& point : series.points) {
      if (!hasPlace(figure, series, point)) continue;
      extent.add(point.x);
      if (series.kind == Series::Kind::Line && tried.size() <= kMostNamedValues) tried.insert(point.x);
    }
  }
  Scale scale = horizontalScale(extent, theme, plot);
  if (tried.size() < 3 || tried.size() > kMostNamedValues) return scale;
  const auto isShort = [&](double value) {
    return value == std::round(value) ||
           (!extent.wholeTicks && std::abs(value) >= 1e-4 && roundToDigits(value, 2) == value);
  };
  if (!std::ranges::all_of(tried, isShort) || extent.low == extent.high) return scale;

  // A sweep over a few round numbers, such as ranks, is labelled with those numbers.
  Scale named = scale;
  named.low = extent.logarithmic ? std::log10(extent.low) : extent.low;
  named.high = extent.logarithmic ? std::log10(extent.high) : extent.high;
  named.ticks.clear();
  for (const double value : tried) {
    const QString label =
        value == std::round(value) ? formatValue(value) : withMinusSign(QString::number(value));
    named.ticks.push_back({value, label});
  }
  return labelsAreApart(named, theme) ? named : scale;
}

// Bars that are each alone in their category are centred on it.
void arrangeBars(FigureLayout& layout, const Figure& figure) {
  std::set<double> taken;
  layout.barsAreGrouped = false;
  for (const Series& series : figure.series) {
    if (!isBars(series)) continue;
    for (const Point& point : series.points) layout.barsAreGrouped |= !taken.insert(point.x).second;
  }
  // While results arrive, a series that is still empty keeps its place.
  layout.barsAreGrouped |= std::ranges::any_of(
      figure.series, [](const Series& series) { return isBars(series) && series.points.empty(); });
  const double bars = layout.barsAreGrouped ? std::ranges::count_if(figure.series, isBars) : 1;
  const double slot = layout.plot.width() / std::max<qsizetype>(figure.x.categories.size(), 1);
  layout.barGroupWidth = std::min(bars > kManyBars ? 0.88 : 0.8, bars * kWidestBar / slot);
  layout.barWidth = layout.barGroupWidth * slot / std::max(bars, 1.0);
  layout.barPitch = bars > 1 ? layout.barWidth : slot;
}

// Error bars in one category would hide each other, so each line that has them stands a little aside.
std::vector<double> sidewaysShifts(const Figure& figure, const QRectF& plot) {
  const auto hasIntervals = [](const Series& series) {
    return !isBars(series) &&
           std::ranges::any_of(series.points, [](const Point& point) { return point.low && point.high; });
  };
  std::vector<double> shifts(figure.series.size());
  const double count = std::ranges::count_if(figure.series, hasIntervals);
  if (figure.x.categories.isEmpty() || count < 2 || std::ranges::any_of(figure.series, isBars)) return shifts;
  const double step = std::min(3.0, 0.4 * plot.width() / figure.x.categories.size() / count);
  for (std::size_t index = 0, place = 0; index < shifts.size(); ++index) {
    if (hasIntervals(figure.series[index])) shifts[index] = (place++ + 0.5 - count / 2) * step;
  }
  return shifts;
}

void addMarks(FigureLayout& layout, const Figure& figure, const Scale& x, const Scale& left,
              const Scale& right) {
  const double bars = layout.barsAreGrouped ? std::ranges::count_if(figure.series, isBars) : 1;
  const double barWidth = layout.barWidth;
  const std::vector<double> shifts = sidewaysShifts(figure, layout.plot);
  int place = 0;
  for (const Series& series : figure.series) {
    const Scale& y = series.onRightAxis ? right : left;
    const double shift = shifts[layout.marks.size()];
    std::vector<Mark>& marks = layout.marks.emplace_back();
    bool gap = true;
    for (const Point& point : series.points) {
      if (!hasPlace(figure, series, point)) {
        gap = true;
        continue;
      }
      Mark mark{.point = point, .at = {x.position(point.x) + shift, y.position(point.y)}, .afterGap = gap};
      gap = false;
      if (isBars(series)) {
        mark.at.setX(x.position(std::round(point.x)) + (place + 0.5 - bars / 2) * barWidth);
        mark.bar = QRectF(mark.at.x() - barWidth / 2, std::min(mark.at.y(), layout.baseline), barWidth,
                          std::abs(mark.at.y() - layout.baseline));
        if (point.lowerBound && isDrawable(*point.lowerBound, y.logarithmic))
          mark.lowerBoundY = y.position(*point.lowerBound);
      }
      if (point.low && point.high && isDrawable(*point.low, false) &&
          isDrawable(*point.high, y.logarithmic)) {
        mark.interval = QLineF(mark.at.x(), y.position(*point.low), mark.at.x(), y.position(*point.high));
        mark.lowEndShown = isDrawable(*point.low, y.logarithmic);
      }
      marks.push_back(mark);
    }
    if (isBars(series) && layout.barsAreGrouped) ++place;
  }
}

void addGrid(FigureLayout& layout, const ChartTheme& theme, const Scale& scale) {
  for (const Tick& tick : scale.ticks) {
    const double y = scale.position(tick.value);
    if (tick.label.isEmpty()) continue;
    layout.grid.push_back({{layout.plot.left(), y, layout.plot.right(), y}, theme.grid()});
  }
}

}  // namespace

bool hasLineBand(const Figure& figure) {
  return std::ranges::any_of(figure.series, isBars) &&
         std::ranges::any_of(figure.series, &Series::onRightAxis);
}

std::int64_t countUndrawable(const Figure& figure) {
  std::int64_t count = 0;
  for (const Series& series : figure.series) {
    count +=
        std::ranges::count_if(series.points, [&](const Point& p) { return !hasPlace(figure, series, p); });
  }
  return count;
}

FigureLayout layOutAxes(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                        const QRectF& area) {
  FigureLayout layout;
  layout.plot = plot;
  const bool banded = hasLineBand(figure);
  const bool isFull =
      figure.rightY.logarithmic && std::ranges::count_if(figure.series, [](const Series& series) {
                                     return series.onRightAxis && series.stroke != Series::Stroke::Faint;
                                   }) > 1;
  const double divide =
      plot.top() + std::min((isFull ? kFullBandShare : kBandShare) * plot.height(), kTallestBand);
  arrangeBars(layout, figure);
  const BarValues values(figure, theme, layout.barPitch);
  const double leftTop = banded ? divide + kBandGap : plot.top();
  const Scale left = verticalScale(figure, false, plot.bottom(), leftTop, values.room());
  const Scale right = verticalScale(figure, true, banded ? divide : plot.bottom(), plot.top());
  const bool usesRight = std::ranges::any_of(figure.series, &Series::onRightAxis);
  const bool usesLeft = !std::ranges::all_of(figure.series, &Series::onRightAxis);

  if (usesLeft) {
    addValueAxis(layout, theme, figure.y.title, left, plot.left(), Qt::AlignLeft, area);
    addGrid(layout, theme, left);
  }
  if (usesRight) {
    addValueAxis(layout, theme, figure.rightY.title, right, plot.right(), Qt::AlignRight, area);
    if (banded && std::ranges::any_of(figure.series, isLabelled)) {
      layout.band = QRectF(plot.topLeft(), QPointF(plot.right(), divide));
      layout.patches.push_back({layout.band, theme.tint()});
    } else if (banded || !usesLeft) {
      addGrid(layout, theme, right);
    }
  }

  const QStringList& categories = figure.x.categories;
  Scale x{.low = -0.5, .high = categories.size() - 0.5, .start = plot.left(), .end = plot.right()};
  if (categories.isEmpty()) x = numericScale(figure, theme, plot);
  const double edge = categories.isEmpty() ? addBottomTicks(layout, theme, x)
                                           : addCategoryLabels(layout, theme, categories, area);
  addBottomTitle(layout, theme, figure.x.title, edge, area);

  layout.baseline = left.position(0);
  layout.axes.push_back({{plot.bottomLeft(), plot.bottomRight()}, theme.axis()});
  if (!left.logarithmic && left.low < 0 && left.high >= 0) {
    layout.axes.push_back({{plot.left(), layout.baseline, plot.right(), layout.baseline}, theme.axis()});
  }
  addMarks(layout, figure, x, left, right);
  values.addTo(layout, leftTop);
  return layout;
}

}  // namespace asnmf
