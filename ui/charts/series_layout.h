#pragma once

#include <cstdint>

#include "ui/charts/figure_layout.h"

namespace asnmf {

// Whether the right axis gets a band of its own above the bars. Its lines then never cross a bar, and cannot
// be read against the bars' axis.
bool hasLineBand(const Figure& figure);

std::int64_t countUndrawable(const Figure& figure);

// Axes, grid and marks for a plot of the given place. Labels may reach beyond `area`.
FigureLayout layOutAxes(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                        const QRectF& area);

}  // namespace asnmf
