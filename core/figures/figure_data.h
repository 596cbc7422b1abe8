#pragma once

#include <QByteArray>

#include "core/figures/figure.h"

namespace asnmf {

inline bool isBars(const Series& series) {
  return series.kind == Series::Kind::Bars;
}

// Whether the figure has a point, a dot, a tile or a heat map cell.
bool hasData(const Figure& figure);

// Gives a figure with stale points a stamp, if it has none: on paper nothing else explains why they are pale.
Figure stampedIfStale(Figure figure);

Figure withBarValues(Figure figure);
// Lines that have a label show it, in place of their values and their entry in the legend. Dotted guides,
// which would crowd the labels, are left out.
Figure withLabelledLines(Figure figure);

// Its caption, led by its title and subtitle where the caption lacks them, so that it can stand in for both.
QString captionOf(const Figure& figure);

// The numbers behind a figure, one row a point, dot or heat map cell. Every row carries the subtitle and the
// stamp. Tiles get a column each, and a row a feature.
QByteArray toCsv(const Figure& figure);

// A figure environment to \input, with a caption and the label fig:STEM. It includes STEM.pdf at the size at
// which that was drawn, or smaller if the line is. Needs the package graphicx.
QByteArray toLatex(const Figure& figure, const ExportStyle& style, const QString& stem);

}  // namespace asnmf
