#include "core/report/figure_data.h"

#include <algorithm>

#include "core/report/csv.h"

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

}  // namespace

bool hasData(const Figure& figure) {
  if (const auto& map = figure.heatMap) {
    return !map->values.empty() && !map->rowLabels.isEmpty() && !map->columnLabels.isEmpty();
  }
  return std::ranges::any_of(figure.series, [](const Series& series) { return !series.points.empty(); });
}

Figure stampedIfStale(Figure figure) {
  const auto hasStale = [](const Series& series) {
    return std::ranges::any_of(series.points, &Point::stale);
  };
  if (figure.stamp.isEmpty() && std::ranges::any_of(figure.series, hasStale))
    figure.stamp = "Pale values are out of date";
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
  CsvWriter csv(
      {"series", "x", "y", "low", "high", "x_axis", "y_axis", "conditions", "out_of_date", "stamp"});
  for (const Series& series : figure.series) {
    for (const Point& point : series.points) {
      csv.text(series.name);
      if (point.x >= 0 && point.x < figure.x.categories.size()) {
        csv.text(figure.x.categories[static_cast<qsizetype>(point.x)]);
      } else {
        csv.number(point.x);
      }
      csv.number(point.y).number(point.low).number(point.high);
      csv.text(figure.x.title).text(series.onRightAxis ? figure.rightY.title : figure.y.title);
      csv.text(figure.subtitle).text(point.stale ? "yes" : "no").text(figure.stamp).endRow();
    }
  }
  return csv.bytes();
}

}  // namespace asnmf
