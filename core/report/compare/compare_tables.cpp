#include <algorithm>
#include <cmath>

#include "core/report/common/compare_notes.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"
#include "core/report/compare/comparison.h"

namespace asnmf {
namespace {

// The paper's tables are about its own model, unless the user names another.
QString proposedModel(const Document& document) {
  return document.shownModels().contains(document.view.focus) ? document.view.focus
                                                              : document.study.boundedModel();
}

std::vector<TableCell> columnCells(const RankedColumn& ranked, int decimals) {
  const QString best = ranked.ranking().value(0);
  std::vector<TableCell> cells;
  for (const QString& model : ranked.models()) {
    TableCell& cell = cells.emplace_back(ranked.cellOf(model, ranked.decimalsFor(decimals)));
    if (!cell.number || best.isEmpty()) continue;
    cell.bold = cell.number == ranked.summaryOf(best)->estimate.mean;
    if (ranked.differ(model, best)) cell.mark = kDiffersMark;
  }
  return cells;
}

// As in the paper, a table has four decimals and a row of increases.
void addDatasetRows(Table& table, const ShownResults& all, int dataset, bool asInThePaper) {
  const Document& document = all.document;
  const auto shown = ShownResults::of(document, dataset, all.columns);
  const QString own = proposedModel(document);
  const bool hasIncrease = asInThePaper && shown.models.size() > 1 && shown.models.contains(own);
  const std::size_t first = table.rows.size();
  if (first > 0) table.rulesAbove.push_back(static_cast<int>(first));
  QStringList labels;
  for (const QString& model : shown.models) labels.append(shown.labelOf(model));
  if (hasIncrease) labels.append("Increase (%)");
  for (const QString& label : labels) {
    table.rows.emplace_back();
    if (all.datasets.size() > 1) table.rows.back().push_back({datasetLabel(document.results[dataset].facts)});
    table.rows.back().push_back({label});
  }
  for (const Column& column : shown.columns) {
    const RankedColumn ranked(document, dataset, column, shown.models);
    std::vector<TableCell> cells = columnCells(ranked, asInThePaper ? 4 : 3);
    if (hasIncrease) cells.push_back(gainCell(ranked.gain(own, ranked.bestBeside(own))));
    for (std::size_t row = 0; row < cells.size(); ++row) table.rows[first + row].push_back(cells[row]);
  }
}

Table filled(Table table, const ShownResults& shown, Varied varied, bool asInThePaper = true) {
  const Document& document = shown.document;
  table.title += ", " + conditionsOf(document.study, shown.models, varied);
  if (shown.datasets.size() > 1) {
    table.columns.append("Dataset");
  } else {
    table.title.prepend(datasetLabel(document.results[shown.datasets.front()].facts) + ": ");
  }
  table.columns.append("Model");
  for (const Column& column : shown.columns) table.columns.append(column.label);
  for (const int dataset : shown.datasets) addDatasetRows(table, shown, dataset, asInThePaper);
  QString legend = QString("best in bold. %1 Differs from the best: %2.").arg(kDiffersMark, testPhrase());
  if (const QString own = proposedModel(document); asInThePaper && shown.models.contains(own))
    legend += QString(" Increase: how much better %1 is than the best other model; negative where it loses.")
                  .arg(shown.labelOf(own));
  shown.describe(table, legend);
  return table;
}

std::vector<Column> rateColumns(const Document& document, const Measure& measure, const QString& prefix) {
  std::vector<Column> columns;
  for (const Group& group : rateGroups(document.study)) {
    const bool hasRate = usesRate(document.study.split);
    columns.push_back(
        {hasRate ? prefix + rateLabel(document.study, group.rate) : metricLabel(measure), group, measure});
  }
  return columns;
}

std::vector<Column> kColumns(const Document& document) {
  std::vector<Column> columns;
  for (const Measure& measure : kMeasures(document))
    columns.push_back({metricLabel(measure), document.shownGroup(), measure});
  return columns;
}

QString rateTitle(const Document& document) {
  const Measure measure = rateMeasure(document);
  const QString quantity = isPaperAccuracy(measure)
                               ? "Accuracy (read as sampled HR@10)"
                               : QString("%1 (%2)").arg(metricLabel(measure), labelOf(measure.protocol));
  return quantity + (usesRate(document.study.split) ? " by training rate" : "");
}

QString kTitle(const Document& document) {
  const Measure measure = kMeasures(document).front();
  return QString("%1%2 (%3)%4")
      .arg(labelOf(measure.metric), measure.k > 0 ? "@K" : "", labelOf(measure.protocol),
           usesRate(document.study.split) ? QString(" at %1% training").arg(document.study.chartRate)
                                          : QString());
}

}  // namespace

Table chartsTable(const Document& document, int dataset) {
  const Measure measure = rateMeasure(document);
  const QString quantity =
      measure.protocol == Protocol::FullShared ? measureLabel(measure) : metricLabel(measure);
  std::vector<Column> columns = rateColumns(document, measure, quantity + ", ");
  for (const Column& column : kColumns(document)) {
    if (column.measure != measure || usesRate(document.study.split)) columns.push_back(column);
  }
  return filled({.name = "comparison", .title = rateTitle(document) + "; " + kTitle(document)},
                ShownResults::of(document, dataset, columns), Varied::Rate, false);
}

Table rateTable(const Document& document) {
  return filled({.name = "table-by-rate", .title = rateTitle(document)},
                ShownResults::of(document, rateColumns(document, rateMeasure(document), {})), Varied::Rate);
}

Table kTable(const Document& document) {
  const Document ofNdcg = withPaperKChart(document);
  return filled({.name = "table-by-k", .title = kTitle(ofNdcg)}, ShownResults::of(document, kColumns(ofNdcg)),
                Varied::Rate);
}

Table rankTable(const Document& document) {
  const Study& study = document.study;
  const Measure measure = kMeasures(withPaperKChart(document)).front();
  std::vector<Column> columns;
  for (const int rank : study.allRanks())
    columns.push_back({QString("Rank %1").arg(rank), {study.shownRate(), rank}, measure});
  const QString title = QString("%1 (%2) by rank").arg(metricLabel(measure), labelOf(measure.protocol));
  return filled({.name = "table-by-rank", .title = title}, ShownResults::of(document, columns), Varied::Rank);
}

}  // namespace asnmf
