#include "ui/report/slide.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "core/figures/figure_data.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/figure_edits.h"
#include "core/report/compare/comparison.h"
#include "core/report/compare/ranking.h"

namespace asnmf {
namespace {

bool haveOneKey(const Series& first, const Series& second) {
  const auto key = [](const Series& series) {
    return std::tie(series.name, series.kind, series.colour, series.stroke, series.showMarkers,
                    series.inLegend);
  };
  return key(first) == key(second);
}

// A marker or a hatching depends on the series before its own, so only those up to the first difference
// share.
void shareLegend(Figure& frame, Figure& left, Figure& right) {
  const auto shared = std::ranges::mismatch(left.series, right.series, haveOneKey).in1 - left.series.begin();
  frame.series.assign(left.series.begin(), left.series.begin() + shared);
  for (Figure* chart : {&left, &right}) {
    for (Series& series : std::span(chart->series).first(shared)) series.inLegend = false;
  }
}

}  // namespace

Sheet slideOf(const Document& document, int dataset) {
  Figure left = withLabelledLines(stampedIfStale(rateFigure(document, dataset)));
  Figure right = withLabelledLines(stampedIfStale(kFigure(document, dataset)));
  const QString headline = outcomeOf(document, dataset).headline;
  Figure frame{.name = "both-charts",
               .title = headline.isEmpty() ? "The models compared"
                                           : "By " + measureName(rankedMeasure(document)) + ", " + headline,
               .caption = QString("Left: %1 Right: %2").arg(captionOf(left), captionOf(right))};
  for (const auto text : {&Figure::subtitle, &Figure::stamp, &Figure::lowerBoundName}) {
    if (left.*text != right.*text) continue;
    frame.*text = std::exchange(left.*text, {});
    (right.*text).clear();
  }
  shareLegend(frame, left, right);
  return {frame, {left, right}};
}

Sheet edited(Sheet sheet, const View& view) {
  sheet.figure = edited(std::move(sheet.figure), view);
  for (Figure& panel : sheet.panels) panel = edited(std::move(panel), view);
  return sheet;
}

ExportStyle slideStyle(ExportStyle style) {
  style.widthMm = 254;
  style.heightMm = 142.875;
  style.dpi = 256;  // 2,560 × 1,440 pixels.
  style.fontPoints = 9;
  style.headings = true;
  return style;
}

}  // namespace asnmf
