#pragma once

#include "ui/charts/figure_layout.h"
#include "ui/charts/scale.h"

namespace asnmf {

// The parts of an axis, added to a layout whose plot is set. Those that return a position give their outer
// edge.

// Its line, ticks and title. `side` is Qt::AlignLeft or Qt::AlignRight, and `x` is where the axis runs.
void addValueAxis(FigureLayout& layout, const ChartTheme& theme, const QString& title, const Scale& scale,
                  double x, Qt::Alignment side, const QRectF& area);
// Centred on the scale as far as `area` allows.
void addRotatedTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, const Scale& scale,
                     double x, Qt::Alignment side, const QRectF& area);

bool labelsAreApart(const Scale& scale, const ChartTheme& theme);
// With as many ticks as have room for their labels, and its ends a little inside the plot.
Scale horizontalScale(const Extent& extent, const ChartTheme& theme, const QRectF& plot);

// Below the plot. Category names wrap, then rotate, and only then are some left out.
double addCategoryLabels(FigureLayout& layout, const ChartTheme& theme, const QStringList& categories,
                         const QRectF& area);
// Below `box`, whose width is shared by so many `columns`. A name that would touch the last is left out.
double addSpanLabels(FigureLayout& layout, const ChartTheme& theme, const std::vector<ColumnSpan>& spans,
                     qsizetype columns, const QRectF& box, double mostHeight);
double addBottomTicks(FigureLayout& layout, const ChartTheme& theme, const Scale& scale);
// Centred on the plot as far as `area` allows.
void addBottomTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, double y,
                    const QRectF& area);

// Labels every n-th of `names`, which share `length` equally, for the least n at which they do not touch.
struct SpacedName {
  TextBlock text;
  double centre;  // From the start of the length.
};
std::vector<SpacedName> stackNames(FigureLayout& layout, const ChartTheme& theme, const QStringList& names,
                                   double length, double maxWidth);
// Beside the plot's rows: names on the left, or muted notes on the right. Returns the left edge.
double addRowNames(FigureLayout& layout, const ChartTheme& theme, const std::vector<SpacedName>& names,
                   Qt::Alignment side);

}  // namespace asnmf
