#include "core/report/common/compare_notes.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"

namespace asnmf {
namespace {

Figure completed(Figure figure, const Document& document, int dataset, const std::vector<Column>& columns) {
  const auto shown = ShownResults::of(document, dataset, columns);
  for (const QString& model : shown.models) figure.series.push_back(shown.seriesOf(model));
  std::vector<Group> groups;
  std::vector<int> ks;
  for (const Column& column : columns) {
    for (Series& bars : figure.series) {
      if (const auto summary = comparedSummary(document, dataset, bars.model, column))
        bars.points.push_back(estimatePoint(static_cast<double>(groups.size()), *summary));
    }
    figure.x.categories.append(column.label);
    groups.push_back(column.group);
    ks.push_back(column.measure.k);
  }
  shown.describe(
      figure, shown.repeats(),
      protocolSentence(columns.front().measure.protocol, document.study.seenInSplit()) + figure.caption,
      Varied::Rate);
  if (showsCertificates(document.view.line)) {
    addCertifiedAccuracy(figure, document, dataset, columns);
    addCertificateLine(figure, document, dataset, groups);
  }
  if (isPaperLine(document.view.line)) addBoundLine(figure, document, dataset, groups);
  if (isChurnLine(document.view.line)) addChurnLines(figure, document, dataset, groups, ks);
  return figure;
}

QString axisTitleOf(const Measure& measure) {
  const bool namesProtocol =
      measure.protocol == Protocol::Sampled || measure.protocol == Protocol::FullShared;
  return measureName(measure) + (namesProtocol ? "" : ", " + labelOf(measure.protocol));
}

Figure againstRate(const Document& document, int dataset, const Measure& measure, const QString& name) {
  const Study& study = document.study;
  std::vector<Column> columns;
  for (const Group& group : rateGroups(study))
    columns.push_back({rateLabel(study, group.rate), group, measure});
  const QString quantity = measure.metric == Metric::HitRate ? "Accuracy" : measureName(measure);
  return completed({.name = name,
                    .title = quantity + (usesRate(study.split) ? " by training rate" : ""),
                    .caption = isPaperAccuracy(measure)
                                   ? " The paper does not define its accuracy; sampled HR@10 is our reading."
                                   : "",
                    .x = {.title = usesRate(study.split) ? "Training rate" : "Split"},
                    .y = {.title = axisTitleOf(measure)}},
                   document, dataset, columns);
}

}  // namespace

Figure rateFigure(const Document& document, int dataset) {
  const Measure measure = rateMeasure(document);
  const QString quantity = infoOf(document.study.task).ranksItems ? "accuracy" : nameOf(measure.metric);
  return againstRate(document, dataset, measure, quantity + "-by-rate");
}

Figure kFigure(const Document& document, int dataset) {
  const Study& study = document.study;
  const std::vector<Measure> measures = kMeasures(document);
  if (!infoOf(study.task).ranksItems) {
    return againstRate(document, dataset, measures.front(), nameOf(measures.front().metric) + "-by-rate");
  }
  std::vector<Column> columns;
  columns.reserve(measures.size());
  for (const Measure& measure : measures)
    columns.push_back({QString::number(measure.k), document.shownGroup(), measure});
  const Measure anyK{measures.front().protocol, measures.front().metric, 0};
  const QString quantity = measureName(anyK);
  Figure figure = completed(
      {.name = nameOf(measures.front().metric) + "-by-k",
       .title = usesRate(study.split) ? QString("%1 at %2% training").arg(quantity).arg(study.chartRate)
                                      : quantity,
       .x = {.title = "List length K"},
       .y = {.title = axisTitleOf(anyK)}},
      document, dataset, columns);
  if (!isChurnLine(document.view.line) && !figure.rightY.title.isEmpty())
    figure.caption += " A bound on the loss holds no K, so it is level.";
  return figure;
}

}  // namespace asnmf
