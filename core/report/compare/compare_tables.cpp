#include "core/report/compare/compare_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/report/common/compare_notes.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"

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

struct TableLayout {
  std::vector<int> datasets;
  bool asInThePaper;  // With four decimals and the row of increases.
};

void addDatasetRows(Table& table, const Document& document, int dataset, const std::vector<Column>& columns,
                    const TableLayout& layout) {
  const QStringList models = document.shownModels(dataset);
  const QString own = proposedModel(document);
  const bool hasIncrease = layout.asInThePaper && models.size() > 1 && models.contains(own);
  const std::size_t first = table.rows.size();
  if (first > 0) table.rulesAbove.push_back(static_cast<int>(first));
  QStringList labels;
  for (const QString& model : models) labels.append(labelWithRepeats(document, dataset, model, columns));
  if (hasIncrease) labels.append("Increase (%)");
  for (const QString& label : labels) {
    table.rows.emplace_back();
    if (layout.datasets.size() > 1)
      table.rows.back().push_back({datasetLabel(document.results[dataset].facts)});
    table.rows.back().push_back({label});
  }
  for (const Column& column : columns) {
    const RankedColumn ranked(document, dataset, column, models);
    std::vector<TableCell> cells = columnCells(ranked, layout.asInThePaper ? 4 : 3);
    if (hasIncrease) cells.push_back(gainCell(ranked.gain(own, ranked.bestBeside(own))));
    for (std::size_t row = 0; row < cells.size(); ++row) table.rows[first + row].push_back(cells[row]);
  }
}

Table filled(Table table, const Document& document, const std::vector<Column>& columns,
             const TableLayout& layout) {
  const bool several = layout.datasets.size() > 1;
  if (several) {
    table.columns.append("Dataset");
  } else {
    table.title.prepend(datasetLabel(document.results[layout.datasets.front()].facts) + ": ");
  }
  table.columns.append("Model");
  for (const Column& column : columns) table.columns.append(column.label);
  QStringList warnings;
  QStringList notes;
  for (const int dataset : layout.datasets) {
    addDatasetRows(table, document, dataset, columns, layout);
    const auto add = [&](QStringList& list, const QString& text) {
      if (text.isEmpty()) return;
      list.append(several ? datasetLabel(document.results[dataset].facts) + " – " + text : text);
    };
    add(warnings, warningsFor(document, dataset, columns));
    add(notes, scoredSentence(document, dataset, columns));
  }
  table.stamp = warnings.join(' ');
  const QString repeats = sharedRepeatsPhrase(document, layout.datasets, columns);
  notes.append(QString("%1; best in bold. %2 Differs from the best: %3.")
                   .arg(capitalised(repeats), kDiffersMark, testPhrase()));
  if (layout.asInThePaper && document.shownModels().contains(proposedModel(document))) {
    notes.append(
        QString("Increase: how much better %1 is than the best other model; negative where it loses.")
            .arg(modelLabel(proposedModel(document))));
  }
  table.note = notes.join(' ') + fixedSettingsNote(document.study, document.shownModels());
  return table;
}

TableLayout paperLayout(const Document& document) {
  TableLayout layout{std::vector<int>(document.results.size()), true};
  std::iota(layout.datasets.begin(), layout.datasets.end(), 0);
  return layout;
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

QString atShownRate(const Study& study) {
  return usesRate(study.split) ? QString(" at %1% training").arg(study.chartRate) : QString();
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
           atShownRate(document.study));
}

QString conditions(const Study& study) {
  return QString(", %1, %2").arg(rankPhrase(study), splitPhrase(study));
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
  const QString title = rateTitle(document) + "; " + kTitle(document) + conditions(document.study);
  return filled({.name = "comparison", .title = title}, document, columns, {{dataset}, false});
}

Table rateTable(const Document& document) {
  return filled({.name = "table-by-rate", .title = rateTitle(document) + conditions(document.study)},
                document, rateColumns(document, rateMeasure(document), {}), paperLayout(document));
}

Table kTable(const Document& document) {
  const Document ofNdcg = withPaperKChart(document);
  return filled({.name = "table-by-k", .title = kTitle(ofNdcg) + conditions(document.study)}, document,
                kColumns(ofNdcg), paperLayout(document));
}

Table rankTable(const Document& document) {
  const Study& study = document.study;
  const Measure measure = kMeasures(withPaperKChart(document)).front();
  std::vector<Column> columns;
  for (const int rank : study.allRanks())
    columns.push_back({QString("Rank %1").arg(rank), {study.shownRate(), rank}, measure});
  const QString title =
      QString("%1 (%2) by rank%3, %4")
          .arg(metricLabel(measure), labelOf(measure.protocol), atShownRate(study), splitPhrase(study));
  return filled({.name = "table-by-rank", .title = title}, document, columns, paperLayout(document));
}

}  // namespace asnmf
