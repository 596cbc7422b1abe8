#pragma once

#include <cstdint>

#include "ui/charts/figure_layout.h"

namespace asnmf {

// Each kind of plot, laid out at a given place. Its labels may reach beyond `area`.

// Axes, grid and marks.
FigureLayout layOutAxes(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                        const QRectF& area);
// Whether the right axis gets a band of its own above the bars. Its lines then never cross a bar, and cannot
// be read against the bars' axis.
bool hasLineBand(const Figure& figure);
// Whether the label of a line stands beside it.
inline bool isLabelled(const Series& series) {
  return !series.inLegend && !series.label.isEmpty();
}
std::int64_t countUndrawable(const Figure& figure);

// Row names, dots, notes and the axis. A row whose value is not finite has no mark.
FigureLayout layOutDotPlot(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                           const QRectF& area);

// Names, bars, values and notes, within `area` and without an axis.
FigureLayout layOutRanking(const DotPlot& list, const ChartTheme& theme, const QRectF& area);

// In the grid that makes them largest, within `area`.
FigureLayout layOutTiles(const Tiles& grid, const ChartTheme& theme, const QRectF& area);

// Row and column names and the colour key.
FigureLayout layOutHeatMapFrame(const Figure& figure, const ChartTheme& theme, const QRectF& plot,
                                const QRectF& area);
// The cells, with their values when all of those fit. A value that is not finite leaves its cell blank.
void addHeatMapCells(FigureLayout& layout, const HeatMap& map, const ChartTheme& theme);
QRectF heatMapCell(const FigureLayout& layout, const HeatMap& map, qsizetype cell);

}  // namespace asnmf
