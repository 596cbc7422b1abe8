#pragma once

#include "ui/charts/figure_layout.h"

namespace asnmf {

// Text beside the points of a plot, clear of its marks and its other labels.

// Whether every entry of the legend would be a single point, which is better named where it stands.
bool namesItsPoints(const Figure& figure);

// Writes each name beside its point, with a line to it where that leaves doubt. False, with nothing added,
// unless every name finds a free place.
bool addPointNames(FigureLayout& layout, const Figure& figure, const ChartTheme& theme);

// Writes each label above or below its line. Earlier lines get the better places.
void addLineLabels(FigureLayout& layout, const Figure& figure, const ChartTheme& theme);

// Writes the values beside the markers of series that ask for it. A value that finds no free place is left
// out.
void addValueLabels(FigureLayout& layout, const Figure& figure, const ChartTheme& theme);

}  // namespace asnmf
