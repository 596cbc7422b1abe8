#pragma once

#include "ui/charts/figure_layout.h"
#include "ui/charts/symbols.h"

namespace asnmf {

// Draws the bars and lines with Qt Charts. Nothing else in the program depends on that library.
void drawBarsAndLines(QPainter& painter, const Figure& figure, const FigureLayout& layout,
                      const Symbols& symbols);

}  // namespace asnmf
