#pragma once

#include "ui/charts/figure_layout.h"

namespace asnmf {

// Row and column names and the colour key, for a plot of the given place. Labels may reach beyond `area`.
FigureLayout layOutHeatMapFrame(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                                const QRectF& area);

// The cells, with their values when all of those fit. A value that is not finite leaves its cell blank.
void addHeatMapCells(FigureLayout& layout, const HeatMap& map, const ChartTheme& theme);

QRectF heatMapCell(const FigureLayout& layout, const HeatMap& map, qsizetype cell);

}  // namespace asnmf
