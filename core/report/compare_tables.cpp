#include "core/report/compare_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/report/compare_notes.h"
#include "core/report/compare_text.h"
#include "core/report/estimates.h"
#include "core/study/paired_tests.h"

namespace asnmf {
namespace {

const QString kDiffersMark = "†";

bool beats(const Column& column, double value, double other) {
  return isBetter(column.measure.metric, value, other);
}

bool differ(const DatasetResults& results, const Column& column, const QString& model, const QString& other) {
  const auto tests = results.tests.find(column.group);
  if (tests == results.tests.end()) return false;
  return std::ranges::any_of(tests->second.comparisons, [&](const Comparison& test) {
    const bool isThePair = std::minmax(test.first, test.second) == std::minmax(model, other);
    return test.measure == column.measure && isThePair && test.adjustedPValue < kSignificanceLevel;
  });
}

// The position of the best cell, leaving out position `except`; −1 if there is none.
int bestOf(const Column& column, const std::vector<TableCell>& cells, int except = -1) {
  int best = -1;
  for (int row = 0; row < std::ssize(cells); ++row) {
    if (row == except || !cells[row].number) continue;
    if (best < 0 || beats(column, *cells[row].number, *cells[best].number)) best = row;
  }
  return best;
}

// One cell for each model.
std::vector<TableCell> columnCells(const Document& document, int dataset, const Column& column,
                                   int decimals) {
  const DatasetResults& results = document.results[dataset];
  const QStringList models = document.study.allModelNames(dataset);
  std::vector<std::optional<Summary>> summaries;
  double largest = 0;
  const auto hasFailed = [&](const QString& model) {
    return std::ranges::any_of(document.study.seeds(), [&](int seed) {
      return results.failures.contains(Study::cellKey(model, column.group.rate, column.group.rank, seed));
    });
  };
  const auto repeats = std::ssize(results.sharedSeeds(document.study, dataset, column.group, column.measure));
  bool awaitsAModel = false;
  for (const QString& model : models) {
    const auto summary = comparedSummary(document, dataset, model, column);
    if (summary) largest = std::max(largest, summary->estimate.mean);
    awaitsAModel = awaitsAModel || (summary ? summary->stale || summary->estimate.count < repeats
                                            : findModel(model) != nullptr && !hasFailed(model));
    summaries.push_back(summary);
  }
  if (largest < 0.1) decimals = 4;
  std::vector<TableCell> cells;
  cells.reserve(summaries.size());
  for (const std::optional<Summary>& summary : summaries) {
    cells.push_back(summary ? estimateCell(summary->estimate, decimals, summary->stale)
                            : TableCell{.text = hasFailed(models[std::ssize(cells)]) ? "failed" : "–"});
  }
  // The quickest model is not the best just because the others are still training.
  const int best = awaitsAModel || repeats == 0 ? -1 : bestOf(column, cells);
  for (int row = 0; row < std::ssize(cells); ++row) {
    TableCell& cell = cells[row];
    if (!cell.number) continue;
    cell.bold = best >= 0 && cell.number == cells[best].number;
    if (best >= 0 && differ(results, column, models[row], models[best])) cell.mark = kDiffersMark;
  }
  return cells;
}

TableCell increaseCell(const Column& column, const std::vector<TableCell>& cells, int own) {
  const int rival = bestOf(column, cells, own);
  const bool isDecided = std::ranges::any_of(cells, &TableCell::bold);
  if (!isDecided || rival < 0 || !cells[own].number || *cells[rival].number == 0) return {.text = "–"};
  const double change = 100 * (*cells[own].number / *cells[rival].number - 1);
  const double gain = lowerIsBetter(column.measure.metric) ? -change : change;
  return {.text = (gain < 0 ? "−" : "+") + QString::number(std::abs(gain), 'f', 2), .number = gain};
}

struct TableLayout {
  std::vector<int> datasets;
  bool asInThePaper;  // With four decimals and the row of increases.
};

void addDatasetRows(Table& table, const Document& document, int dataset, const std::vector<Column>& columns,
                    const TableLayout& layout) {
  const QStringList models = document.study.allModelNames(dataset);
  const int own =
      layout.asInThePaper && models.size() > 1 ? static_cast<int>(models.indexOf(kBoundedModel)) : -1;
  const std::size_t first = table.rows.size();
  if (first > 0) table.rulesAbove.push_back(static_cast<int>(first));
  QStringList labels;
  for (const QString& model : models) labels.append(labelWithRepeats(document, dataset, model, columns));
  if (own >= 0) labels.append("Increase (%)");
  for (const QString& label : labels) {
    table.rows.emplace_back();
    if (layout.datasets.size() > 1)
      table.rows.back().push_back({datasetLabel(document.results[dataset].facts)});
    table.rows.back().push_back({label});
  }
  for (const Column& column : columns) {
    std::vector<TableCell> cells = columnCells(document, dataset, column, layout.asInThePaper ? 4 : 3);
    if (own >= 0) cells.push_back(increaseCell(column, cells, own));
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
  const QString repeats = repeatsPhrase(document.study);
  notes.append(
      QString(
          "%1%2; best in bold. %3 Differs from the best: paired t test over users, Holm-corrected p < %4.")
          .arg(repeats.left(1).toUpper(), repeats.mid(1), kDiffersMark, QString::number(kSignificanceLevel)));
  if (layout.asInThePaper && document.study.models.contains(kBoundedModel)) {
    notes.append("Increase: how much better AS-NMF is than the best other model; negative where it loses.");
  }

  table.note = notes.join(' ');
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
  return filled({.name = "table-by-k", .title = kTitle(document) + conditions(document.study)}, document,
                kColumns(document), paperLayout(document));
}

Table rankTable(const Document& document) {
  const Study& study = document.study;
  const Measure measure = kMeasures(document).front();
  std::vector<Column> columns;
  for (const int rank : study.allRanks())
    columns.push_back({QString("Rank %1").arg(rank), {study.shownRate(), rank}, measure});
  const QString title =
      QString("%1 (%2) by rank%3, %4")
          .arg(metricLabel(measure), labelOf(measure.protocol), atShownRate(study), splitPhrase(study));
  return filled({.name = "table-by-rank", .title = title}, document, columns, paperLayout(document));
}

}  // namespace asnmf
