#include "core/figures/figure_data.h"

#include <QHash>

#include <algorithm>
#include <cmath>

#include "core/base/csv.h"
#include "core/figures/latex_text.h"

namespace asnmf {
namespace {

QByteArray heatMapCsv(const Figure& figure, const HeatMap& map) {
  CsvWriter csv({"row", "column", "value", "quantity", "conditions", "stamp"});
  const qsizetype columns = map.columnLabels.size();
  const qsizetype cells = std::min<qsizetype>(std::ssize(map.values), map.rowLabels.size() * columns);
  for (qsizetype cell = 0; cell < cells; ++cell) {
    csv.text(map.rowLabels[cell / columns]).text(map.columnLabels[cell % columns]).number(map.values[cell]);
    csv.text(map.valueTitle).text(figure.subtitle).text(figure.stamp).endRow();
  }
  return csv.bytes();
}

QByteArray dotPlotCsv(const Figure& figure, const DotPlot& plot) {
  CsvWriter csv(
      {"row", "value", "low", "high", "marker", "note", "quantity", "conditions", "out_of_date", "stamp"});
  for (const DotPlot::Row& row : plot.rows) {
    csv.text(row.label).number(row.point.y).number(row.point.low).number(row.point.high);
    csv.text(row.filled ? plot.filledMeans : plot.hollowMeans).text(row.note).text(figure.x.title);
    csv.text(figure.subtitle).text(row.point.stale ? "yes" : "no").text(figure.stamp).endRow();
  }
  return csv.bytes();
}

QByteArray tilesCsv(const Tiles& grid) {
  QStringList header{"feature"};
  for (const Tiles::Tile& tile : grid.tiles) header << tile.name;
  CsvWriter csv(header);
  for (qsizetype feature = 0; feature < grid.features.size(); ++feature) {
    csv.text(grid.features[feature]);
    for (const Tiles::Tile& tile : grid.tiles) {
      const float value = tile.values[feature];
      csv.number(std::isnan(value) ? std::nullopt : std::optional(shortestDouble(value)));
    }
    csv.endRow();
  }
  return csv.bytes();
}

bool hasStalePoint(const Figure& figure) {
  if (const auto& plot = figure.dotPlot)
    return std::ranges::any_of(plot->rows, [](const DotPlot::Row& row) { return row.point.stale; });
  return std::ranges::any_of(
      figure.series, [](const Series& series) { return std::ranges::any_of(series.points, &Point::stale); });
}

// Escapes such as \% print a character; in a file's name they would be looked for as written.
QString latexFileName(const QString& name) {
  static const QHash<QChar, QString> special{
      {'%', "percent"}, {'#', "hash"}, {'~', "tilde"}, {'{', "left_brace"}, {'}', "right_brace"}};
  QString text;
  for (const QChar c : name) {
    if (special.contains(c)) {
      text += QString("\\csname c_%1_str\\endcsname ").arg(special[c]);
    } else {
      text += c == ' ' && text.endsWith(' ') ? QString("\\space ") : QString(c);  // TeX skips a second space.
    }
  }
  return text;
}

}  // namespace

bool hasData(const Figure& figure) {
  if (const auto& map = figure.heatMap) {
    return !map->values.empty() && !map->rowLabels.isEmpty() && !map->columnLabels.isEmpty();
  }
  if (figure.tiles) return !figure.tiles->tiles.empty();
  if (figure.dotPlot) return !figure.dotPlot->rows.empty();
  return std::ranges::any_of(figure.series, [](const Series& series) { return !series.points.empty(); });
}

Figure stampedIfStale(Figure figure) {
  if (figure.stamp.isEmpty() && hasStalePoint(figure)) figure.stamp = "Pale values are out of date";
  return figure;
}

Figure withBarValues(Figure figure) {
  for (Series& series : figure.series) series.showValues |= isBars(series);
  return figure;
}

Figure withLabelledLines(Figure figure) {
  std::erase_if(figure.series, [](const Series& series) { return series.stroke == Series::Stroke::Dotted; });
  for (Series& series : figure.series) {
    if (!series.label.isEmpty()) series.inLegend = series.showValues = false;
    if (series.stroke == Series::Stroke::Faint) series.inLegend = true;
  }
  return figure;
}

QString captionOf(const Figure& figure) {
  QStringList parts;
  if (!figure.caption.startsWith(figure.title)) parts << figure.title;
  if (!figure.caption.contains(figure.subtitle)) parts << figure.subtitle;
  QString lead = parts.join(": ");
  if (!lead.isEmpty() && !lead.endsWith('.')) lead += '.';
  return (lead + ' ' + figure.caption).trimmed();
}

QByteArray toCsv(const Figure& figure) {
  if (figure.heatMap) return heatMapCsv(figure, *figure.heatMap);
  if (figure.tiles) return tilesCsv(*figure.tiles);
  if (figure.dotPlot) return dotPlotCsv(figure, *figure.dotPlot);
  CsvWriter csv(
      {"series", "x", "y", "low", "high", "x_axis", "y_axis", "conditions", "out_of_date", "stamp"});
  const auto addRow = [&](const QString& name, const Series& series, const Point& point) {
    csv.text(name);
    if (point.x >= 0 && point.x < figure.x.categories.size()) {
      csv.text(figure.x.categories[static_cast<qsizetype>(point.x)]);
    } else {
      csv.number(point.x);
    }
    csv.number(point.y).number(point.low).number(point.high);
    csv.text(figure.x.title).text(series.onRightAxis ? figure.rightY.title : figure.y.title);
    csv.text(figure.subtitle).text(point.stale ? "yes" : "no").text(figure.stamp).endRow();
  };
  for (const Series& series : figure.series) {
    for (const Point& point : series.points) addRow(series.name, series, point);
    for (const Point& point : series.points) {
      if (point.lowerBound)
        addRow(series.name + ": " + figure.lowerBoundName, series, {point.x, *point.lowerBound});
    }
  }
  return csv.bytes();
}

QByteArray toLatex(const Figure& figure, const ExportStyle& style, const QString& stem) {
  constexpr double kWidestColumnMm = 90;
  const QString environment = style.widthMm > kWidestColumnMm ? "{figure*}" : "{figure}";
  const QString text =
      "% Needs \\usepackage{graphicx}, and \\graphicspath if the PDF is not beside the main file.\n\\begin" +
      environment + "[!t]\n  \\centering\n  " +
      latexWithinLine("    \\includegraphics{" + latexFileName(stem) + ".pdf}") + "\n  \\caption{" +
      latexText(captionOf(figure)) + "}\n  \\label{fig:" + latexLabel(stem) + "}\n\\end" + environment + '\n';
  return text.toUtf8();
}

}  // namespace asnmf
