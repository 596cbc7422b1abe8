
#include <algorithm>

#include "ui/charts/axis_layout.h"
#include "ui/charts/plot_layouts.h"

namespace asnmf {
namespace {

// Up to this many rows, a size at which one would lose its name is too small.
constexpr qsizetype kRowsAlwaysNamed = 24;

std::vector<Mark> dotOf(const Point& point, const Scale& scale, double y) {
  if (!isDrawable(point.y, false)) return {};
  Mark mark{.point = point, .at = {scale.position(point.y), y}};
  if (point.low && point.high && isDrawable(*point.low, false) && isDrawable(*point.high, false))
    mark.interval = QLineF(scale.position(*point.low), y, scale.position(*point.high), y);
  return {mark};
}

// Returns the outer edge. Text wraps only where the rows are tall enough for that.
double addRowTexts(FigureLayout& layout, const ChartTheme& theme, const QStringList& texts, double maxWidth,
                   Qt::Alignment side) {
  const QRectF& plot = layout.plot;
  const bool wraps = std::ranges::all_of(texts, [&](const QString& text) {
    const TextBlock wrapped(text, theme.font(), maxWidth);
    return wrapped.height() <= plot.height() / texts.size() && !wrapped.splitsWords();
  });
  return addRowNames(layout, theme,
                     stackNames(layout, theme, texts, plot.height(), maxWidth * (wraps ? 1 : 1.7)), side);
}

}  // namespace

FigureLayout layOutDotPlot(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                           const QRectF& area) {
  const DotPlot& dots = *figure.dotPlot;
  Extent extent = Extent::of(figure.x);
  extent.logarithmic = false;
  extent.add(0);
  for (const DotPlot::Row& row : dots.rows) extent.addWithInterval(row.point);
  const Scale scale = horizontalScale(extent, theme, plot);
  FigureLayout layout;
  layout.plot = plot;
  QStringList names;
  QStringList notes;
  for (const DotPlot::Row& row : dots.rows) {
    const double y = plot.top() + (names.size() + 0.5) * plot.height() / dots.rows.size();
    layout.grid.push_back({{plot.left(), y, plot.right(), y}, theme.grid()});
    layout.marks.push_back(dotOf(row.point, scale, y));
    names << row.label;
    notes << row.note;
  }
  const double edge = addRowTexts(layout, theme, names, area.width() * 0.3, Qt::AlignLeft);
  addRowTexts(layout, theme, notes, area.width() * 0.28, Qt::AlignRight);
  if (layout.fit == FigureLayout::Fit::LabelsLeftOut && names.size() <= kRowsAlwaysNamed)
    layout.fit = FigureLayout::Fit::TooSmall;
  addRotatedTitle(layout, theme, figure.y.title, {.start = plot.bottom(), .end = plot.top()}, edge,
                  Qt::AlignLeft, area);

  layout.baseline = scale.position(0);
  layout.axes.push_back({{layout.baseline, plot.top(), layout.baseline, plot.bottom()}, theme.muted()});
  layout.axes.push_back({{plot.bottomLeft(), plot.bottomRight()}, theme.axis()});
  addBottomTitle(layout, theme, figure.x.title, addBottomTicks(layout, theme, scale), area);
  return layout;
}

}  // namespace asnmf
