#pragma once

#include <QString>
#include <QStringList>

#include <optional>
#include <vector>

#include "core/figures/table.h"

namespace asnmf {

// A chart as plain data. Every text in it is plain text, never markup.

struct Axis {
  QString title = {};
  bool logarithmic = false;
  QStringList categories = {};  // On an x axis: a point's x is then a position in this list.
  // Values that the range must include, which holds the axis still while the data move.
  std::optional<double> includeLow = {};
  std::optional<double> includeHigh = {};
  bool wholeNumbers = false;                  // Ticks only at whole numbers, as for a rank.
  std::optional<QString> replacedTitle = {};  // The default, once the user's title stands in its place.

  bool operator==(const Axis&) const = default;
};

struct Point {
  double x = 0;
  double y = 0;
  std::optional<double> low = {};  // The ends of an error bar.
  std::optional<double> high = {};
  bool stale = false;                     // Out of date: drawn dimmed.
  std::optional<double> lowerBound = {};  // Marked on a bar.

  bool operator==(const Point&) const = default;
};

struct Series {
  enum class Kind { Bars, Line, Scatter };
  enum class Stroke { Solid, Dashed, Dotted, Faint };

  QString name = {};
  Kind kind = Kind::Bars;
  QString colour = {};  // #RRGGBB, or empty for the colour of text.
  Stroke stroke = Stroke::Solid;
  bool onRightAxis = false;
  bool showMarkers = true;
  bool showValues = false;
  bool inLegend = true;
  std::vector<Point> points = {};  // A category without a point is left blank.
  QString model = {};  // Whose values these are, if one model's. The user's colours and order go by it.
  // Of a line, in plain words with its value. Written beside it where it is not in the legend.
  QString label = {};

  bool operator==(const Series&) const = default;
};

struct HeatMap {
  QStringList rowLabels;
  QStringList columnLabels;
  QString valueTitle;
  std::vector<double> values;           // Row by row.
  std::vector<ColumnSpan> groups = {};  // They are named in place of the columns.

  bool operator==(const HeatMap&) const = default;
};

// Small pictures in a grid, each with a value for every feature.
struct Tiles {
  enum class Kind {
    Images,
    Profiles,    // A bar for each feature, in their order.
    TopFeatures  // The largest few, by name.
  };
  struct Tile {
    QString name;
    std::vector<float> values;  // NaN where one is missing.
    QString shortName = {};     // For when the names lack room.
    QString note = {};
    QString sign = {};  // Before it, where the tiles are the terms of a sum.
    float top = 0;      // The value that is white, or fills the height. 0 for its largest.

    bool operator==(const Tile&) const = default;
  };
  Kind kind = Kind::Images;
  int width = 0;  // Of an image, whose pixels go row by row.
  QStringList features = {};
  std::vector<ColumnSpan> groups = {};  // Of a profile's features, each in a colour.
  std::vector<Tile> tiles = {};

  bool operator==(const Tiles&) const = default;
};

// Differences with their intervals, one row each, along a horizontal axis with a line at 0.
struct DotPlot {
  struct Row {
    QString label;
    QString model;
    QString colour;
    Point point;  // Its y, low and high lie along the figure's x axis.
    bool filled = true;
    QString note = {};   // Printed at the end of the row.
    QString value = {};  // Printed before that.

    bool operator==(const Row&) const = default;
  };
  std::vector<Row> rows;
  QString filledMeans = {};  // The legend.
  QString hollowMeans = {};
  bool isRanking = false;  // Bars from 0 with their values, in the order of the rows, in place of dots.

  bool operator==(const DotPlot&) const = default;
};

struct Figure {
  QString name = {};  // A file stem, such as accuracy-by-rate.
  QString title = {};
  QString subtitle = {};  // What the numbers are of: data, protocol, rank, repeats.
  QString stamp = {};     // A warning that must travel with the picture: what-if, partial, out of date.
  QString caption = {};   // For the report; not drawn in the chart.
  Axis x = {};
  Axis y = {};
  Axis rightY = {};
  std::vector<Series> series = {};
  std::optional<HeatMap> heatMap = {};  // Any of these three is drawn instead of the series.
  std::optional<DotPlot> dotPlot = {};
  std::optional<Tiles> tiles = {};
  QString lowerBoundName = {};  // The legend for the marks on its bars, if they have any.

  bool operator==(const Figure&) const = default;
};

// How a figure is laid out in a file.
struct ExportStyle {
  double widthMm = 160;
  double heightMm = 90;
  int dpi = 300;
  double fontPoints = 8;
  bool hatched = false;
  bool valueLabels = false;
  QString fontFamily = {};  // Empty for the usual one.
  bool headings = true;     // The title and subtitle. In a paper the caption takes their place.

  bool operator==(const ExportStyle&) const = default;
};

}  // namespace asnmf
