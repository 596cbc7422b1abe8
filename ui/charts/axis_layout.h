#pragma once

#include "ui/charts/figure_layout.h"
#include "ui/charts/scale.h"

namespace asnmf {

// The parts of an axis, added to a layout whose plot is set. Those that return a position give their outer
// edge.

inline constexpr double kTickLength = 3;
inline constexpr double kLabelGap = 3;

// `side` is Qt::AlignLeft or Qt::AlignRight, and `x` is where the axis runs.
double addValueTicks(FigureLayout& layout, const ChartTheme& theme, const Scale& scale, double x,
                     Qt::Alignment side);
// Centred on the scale as far as `area` allows.
void addTurnedTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, const Scale& scale,
                    double x, Qt::Alignment side, const QRectF& area);

// Below the plot. Category names wrap, then turn, and only then are some left out.
double addCategoryLabels(FigureLayout& layout, const ChartTheme& theme, const QStringList& categories,
                         const QRectF& area);
double addBottomTicks(FigureLayout& layout, const ChartTheme& theme, const Scale& scale);
void addBottomTitle(FigureLayout& layout, const ChartTheme& theme, const QString& title, double y);

// Labels every n-th of `names`, which share `length` equally, for the least n at which they do not touch.
struct SpacedName {
  TextBlock text;
  double centre;  // From the start of the length.
};
std::vector<SpacedName> stackNames(FigureLayout& layout, const ChartTheme& theme, const QStringList& names,
                                   double length, double maxWidth);

}  // namespace asnmf
