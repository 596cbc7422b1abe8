#pragma once

#include <QColor>
#include <QImage>
#include <QLineF>
#include <QRectF>

#include <optional>
#include <vector>

#include "core/figures/figure.h"
#include "ui/charts/chart_theme.h"
#include "ui/charts/text_block.h"

namespace asnmf {

// Where everything in a figure goes, in the units of chart_theme.h.

struct Label {
  TextBlock text;
  QRectF box;
  QColor colour;
  Qt::Alignment alignment = Qt::AlignLeft;
  bool rotated = false;  // Reads from bottom to top.
  QColor backing = {};   // Hides the grid and lines behind the text, when valid.
};

struct Rule {
  QLineF line;
  QColor colour;
};

struct Patch {
  QRectF box;
  QColor colour;
  double radius = 0;  // Of its corners.
};

// An image that fills its box, with sharp edges between its pixels.
struct Raster {
  QRectF box;
  QImage image;
};

// A point that has a place on the axes.
struct Mark {
  Point point;
  QPointF at;
  QRectF bar = {};
  std::optional<QLineF> interval = {};  // From the low end to the high end.
  bool lowEndShown = true;              // Not so when a logarithmic axis cannot reach it.
  bool afterGap = false;                // No line joins it to the mark before.
  std::optional<double> lowerBoundY = {};
};

inline constexpr qsizetype kFilledDotKey = 0;
inline constexpr qsizetype kHollowDotKey = 1;
inline constexpr qsizetype kLowerBoundKey = -1;

struct LegendKey {
  qsizetype series = 0;  // Or kLowerBoundKey. In a dot plot, kFilledDotKey or kHollowDotKey.
  QRectF box;
};

struct FigureLayout {
  enum class Fit { Good, LabelsLeftOut, TooSmall };

  Fit fit = Fit::Good;
  bool valuesLeftOut = false;  // Of bars that were to show them.
  QRectF plot;
  QRectF band;               // The part of it that is tinted for lines with labels.
  double baseline = 0;       // Where bars start.
  double barGroupWidth = 0;  // As a share of a category's width.
  double barWidth = 0;
  double barPitch = 0;  // From one bar to the next.
  bool barsAreGrouped = true;
  std::vector<std::vector<Mark>> marks;  // For each series, or each row of a dot plot.
  std::vector<double> rowEdges;          // Of a heat map, from the top: one more than it has rows.
  std::vector<QRectF> tiles;
  std::vector<LegendKey> legendKeys;
  std::vector<Raster> rasters;
  std::vector<Patch> patches;
  std::vector<Rule> grid;
  std::vector<Rule> axes;
  std::vector<Label> labels;
};

// Bars stand in categories and on the left axis.
FigureLayout layOutFigure(const Figure& figure, const ChartTheme& theme, const QRectF& area);
// Its headings and legend alone, with the room between them as the plot.
FigureLayout layOutFrame(const Figure& figure, const ChartTheme& theme, const QRectF& area);

}  // namespace asnmf
