#include "ui/charts/figure_layout.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/base/text.h"
#include "core/figures/figure_data.h"
#include "ui/charts/plot_layouts.h"
#include "ui/charts/point_labels.h"
#include "ui/charts/symbols.h"

namespace asnmf {
namespace {

constexpr double kSectionGap = 5;
constexpr double kLegendGap = 11;
constexpr double kKeyGap = 4;
constexpr QSizeF kSmallestPlot(70, 56);

// Each of these takes its room from `area`.

void addHeader(FigureLayout& layout, const Figure& figure, const ChartTheme& theme, QRectF& area) {
  const double top = area.top();
  const auto add = [&](const TextBlock& text, const QColor& colour, QPointF inset) {
    layout.labels.push_back({text, QRectF(area.topLeft() + inset, text.size()), colour});
    area.setTop(area.top() + text.height() + 2 * inset.y());
  };
  add(TextBlock::balanced(figure.title, theme.titleFont(), area.width()), theme.text, {});
  add(TextBlock::balanced(figure.subtitle, theme.font(), area.width()), theme.muted(), {});
  if (!figure.stamp.isEmpty()) {
    const QPointF inset(4, 1);
    const QColor amber(0xE6, 0x9F, 0x00);
    const TextBlock text = TextBlock::balanced(figure.stamp, theme.font(), area.width() - 2 * inset.x());
    area.setTop(area.top() + 2);
    layout.patches.push_back(
        {QRectF(area.topLeft(), text.size() + 2 * QSizeF(inset.x(), inset.y())), theme.faded(amber, 0.3)});
    add(text, blend(amber, theme.text, 0.8), inset);
  }
  if (area.top() > top) area.setTop(area.top() + kSectionGap);
}

void addOmissionNote(FigureLayout& layout, const Figure& figure, const ChartTheme& theme, QRectF& area) {
  const std::int64_t omitted = countUndrawable(figure);
  if (omitted == 0) return;
  const bool anyLogarithmic = figure.x.logarithmic || figure.y.logarithmic || figure.rightY.logarithmic;
  const TextBlock text(
      "Not drawn: " + formatCount(omitted, "value") +
          (anyLogarithmic ? " (zero or less on a log axis, or not finite)" : " (not finite)"),
      theme.font(), area.width());
  area.setBottom(area.bottom() - text.height());
  layout.labels.push_back({text, QRectF(area.bottomLeft(), text.size()), theme.muted()});
}

struct LegendEntry {
  qsizetype series;
  double keyWidth;
  TextBlock text;

  double width() const { return keyWidth + kKeyGap + text.width(); }
};

std::vector<LegendEntry> legendEntries(const Figure& figure, const ChartTheme& theme, double width) {
  std::vector<LegendEntry> entries;
  const auto add = [&](qsizetype index, const QString& name) {
    if (name.trimmed().isEmpty()) return;
    const double key = Symbols(figure, theme).legendKeyWidth(index);
    entries.push_back({index, key, TextBlock(name, theme.font(), width - key - kKeyGap)});
  };
  if (figure.dotPlot) {
    add(kFilledDotKey, figure.dotPlot->filledMeans);
    add(kHollowDotKey, figure.dotPlot->hollowMeans);
    return entries;
  }
  for (qsizetype index = 0; index < std::ssize(figure.series); ++index) {
    if (figure.series[index].inLegend) add(index, figure.series[index].name);
  }
  add(kLowerBoundKey, figure.lowerBoundName);
  return entries;
}

double legendWidth(const std::vector<double>& columns) {
  return std::reduce(columns.begin(), columns.end()) - kLegendGap;
}

// The widths of the columns, each with a gap, for the fewest rows that fit.
std::vector<double> legendColumns(std::span<const LegendEntry> entries, double width) {
  std::vector<double> columns;
  for (std::size_t rows = 1; rows <= entries.size(); ++rows) {
    columns.assign((entries.size() + rows - 1) / rows, 0);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      double& column = columns[i % columns.size()];
      column = std::max(column, entries[i].width() + kLegendGap);
    }
    if (legendWidth(columns) <= width) break;
  }
  return columns;
}

void addLegendGrid(FigureLayout& layout, std::span<const LegendEntry> entries, const ChartTheme& theme,
                   QRectF& area) {
  const std::vector<double> columns = legendColumns(entries, area.width());
  while (!entries.empty()) {
    const auto row = entries.last((entries.size() - 1) % columns.size() + 1);
    entries = entries.first(entries.size() - row.size());
    double height = 0;
    for (const LegendEntry& entry : row) height = std::max(height, entry.text.height());
    QPointF at(area.center().x() - legendWidth(columns) / 2, area.bottom() - height);
    area.setBottom(at.y() - 1);
    for (std::size_t column = 0; const LegendEntry& entry : row) {
      layout.legendKeys.push_back({entry.series, QRectF(at.x(), at.y() + 1.75, entry.keyWidth, 9)});
      const QPointF textAt = at + QPointF(entry.keyWidth + kKeyGap, 0);
      layout.labels.push_back({entry.text, QRectF(textAt, entry.text.size()), theme.text});
      at.rx() += columns[column++];
    }
  }
}

// Bars come first, and the other kinds get rows of their own when one row cannot hold everything.
void addLegend(FigureLayout& layout, const Figure& figure, const ChartTheme& theme, QRectF& area) {
  std::vector<LegendEntry> entries = legendEntries(figure, theme, area.width());
  if (entries.empty()) return;
  auto others = std::stable_partition(entries.begin(), entries.end(), [&](const LegendEntry& entry) {
    return figure.dotPlot || (entry.series != kLowerBoundKey && isBars(figure.series[entry.series]));
  });
  if (legendColumns(entries, area.width()).size() == entries.size()) others = entries.end();
  addLegendGrid(layout, {others, entries.end()}, theme, area);
  addLegendGrid(layout, {entries.begin(), others}, theme, area);
  area.setBottom(area.bottom() - kSectionGap + 2);
}

// The labels of the axes depend on the plot's size and the reverse, so the plot shrinks until they all fit.
FigureLayout fitPlot(const Figure& figure, const ChartTheme& theme, const QRectF& area) {
  const double leastHeight = kSmallestPlot.height() * (hasLineBand(figure) ? 1.5 : 1);
  const auto layOut = figure.heatMap ? layOutHeatMapFrame : figure.dotPlot ? layOutDotPlot : layOutAxes;
  FigureLayout layout;
  QRectF plot = area.adjusted(0, 0, -1, 0);
  constexpr int kMostPasses = 12;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const bool tooSmall = plot.width() < kSmallestPlot.width() || plot.height() < leastHeight;
    plot.setSize(plot.size().expandedTo({kSmallestPlot.width(), leastHeight}));
    layout = layOut(figure, theme, plot, area);
    if (tooSmall) break;
    QRectF used = area;
    for (const Label& label : layout.labels) {
      if (!label.box.isEmpty()) used |= label.box;
    }
    if (used.width() + used.height() < area.width() + area.height() + 0.01) return layout;
    // The height comes first, because it decides which labels stand at the sides.
    if (pass > 0) plot.adjust(area.left() - used.left(), 0, area.right() - used.right(), 0);
    plot.adjust(0, area.top() - used.top(), 0, area.bottom() - used.bottom());
  }
  layout.fit = FigureLayout::Fit::TooSmall;
  return layout;
}

}  // namespace

FigureLayout layOutFrame(const Figure& figure, const ChartTheme& theme, const QRectF& area) {
  FigureLayout layout;
  layout.plot = area;
  addHeader(layout, figure, theme, layout.plot);
  addLegend(layout, figure, theme, layout.plot);
  layout.plot.adjust(0, kSectionGap, 0, -kSectionGap);
  if (layout.plot.height() < area.height() / 2) layout.fit = FigureLayout::Fit::TooSmall;
  return layout;
}

FigureLayout layOutFigure(const Figure& figure, const ChartTheme& theme, const QRectF& area) {
  FigureLayout around;
  QRectF rest = area;
  addHeader(around, figure, theme, rest);
  FigureLayout layout;
  if (!hasData(figure)) {
    layout.plot = rest;
    if (rest.height() < kSmallestPlot.height()) layout.fit = FigureLayout::Fit::TooSmall;
  } else if (figure.tiles) {
    layout = layOutTiles(*figure.tiles, theme, rest);
  } else if (figure.heatMap) {
    layout = fitPlot(figure, theme, rest);
    addHeatMapCells(layout, *figure.heatMap, theme);
  } else if (figure.dotPlot && figure.dotPlot->isRanking) {
    layout = layOutRanking(*figure.dotPlot, theme, rest);
  } else if (figure.dotPlot) {
    addLegend(around, figure, theme, rest);
    layout = fitPlot(figure, theme, rest);
  } else {
    addOmissionNote(around, figure, theme, rest);
    if (namesItsPoints(figure)) layout = fitPlot(figure, theme, rest);
    if (!namesItsPoints(figure) || !addPointNames(layout, figure, theme)) {
      addLegend(around, figure, theme, rest);
      layout = fitPlot(figure, theme, rest);
    }
    addLineLabels(layout, figure, theme);
    addValueLabels(layout, figure, theme);
  }
  layout.legendKeys = around.legendKeys;
  layout.patches.insert(layout.patches.end(), around.patches.begin(), around.patches.end());
  layout.labels.insert(layout.labels.begin(), around.labels.begin(), around.labels.end());
  std::erase_if(layout.labels, [](const Label& label) { return label.text.lineCount() == 0; });
  return layout;
}

}  // namespace asnmf
