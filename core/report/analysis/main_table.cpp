#include <algorithm>

#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

bool mixProtocols(const std::vector<Measure>& measures) {
  return std::ranges::count(measures, measures.front().protocol, &Measure::protocol) < std::ssize(measures);
}

std::vector<Column> tableColumns(const Document& document) {
  const std::vector<Measure> measures = tableMeasures(document);
  std::vector<Column> columns;
  for (const Measure& measure : measures) {
    const QString label = mixProtocols(measures) ? measureLabel(measure) : metricLabel(measure);
    columns.push_back({label + (lowerIsBetter(measure.metric) ? " ↓" : ""), document.shownGroup(), measure});
  }
  return columns;
}

// One table's frame: headings, row labels, title, stamp and what its note says of the data.
class PaperTable {
 public:
  PaperTable(const Document& document, const QString& name, const QString& subject, QStringList models)
      : shown_(ShownResults::of(document, tableColumns(document))),
        choices_(document.view.table),
        table_{.name = name, .columns = {"Model"}} {
    shown_.models = std::move(models);
    QStringList datasets;
    for (const int dataset : shown_.datasets) {
      datasets << datasetLabel(document.results[dataset].facts);
      table_.spans.push_back({datasets.last(), static_cast<int>(table_.columns.size()),
                              static_cast<int>(shown_.columns.size())});
      for (const Column& column : shown_.columns) {
        table_.columns << column.label;
        ranked_.emplace_back(document, dataset, column, shown_.models);
      }
    }
    if (datasets.size() == 1) table_.spans.clear();
    const std::vector<Measure> measures = tableMeasures(document);
    table_.title = QString("%1 on %2: %3%4")
                       .arg(subject, joinWithAnd(datasets),
                            mixProtocols(measures) ? QString() : labelOf(measures.front().protocol) + ", ",
                            conditionsOf(document.study, shown_.models));
  }

  QString labelFor(const QString& model) const { return shown_.labelOf(model); }

  void startGroup() {
    if (!table_.rows.empty()) table_.rulesAbove.push_back(static_cast<int>(table_.rows.size()));
  }

  // `cellIn` takes a RankedColumn.
  template <class CellIn>
  void addRow(const QString& label, const CellIn& cellIn) {
    std::vector<TableCell>& row = table_.rows.emplace_back(std::vector<TableCell>{{label}});
    for (const RankedColumn& ranked : ranked_) row.push_back(cellIn(ranked));
  }

  // It is marked where it differs from `reference`, or without one from the column's best.
  void addModel(const QString& model, const QString& reference, bool underlinesSecond) {
    addRow(labelFor(model), [&](const RankedColumn& ranked) {
      TableCell cell = ranked.cellOf(model, choices_.decimals);
      if (!choices_.intervals) {
        cell.text = meanText(ranked, model);
        cell.margin.reset();
      }
      // Values that the reader sees as equal share their place.
      QStringList places;
      for (const QString& other : ranked.ranking()) places << meanText(ranked, other);
      places.removeDuplicates();
      const auto place = cell.number ? places.indexOf(meanText(ranked, model)) : -1;
      cell.bold = place == 0;
      cell.underlined = underlinesSecond && place == 1;
      if (ranked.differ(model, reference.isEmpty() ? ranked.ranking().value(0) : reference))
        cell.mark = kDiffersMark;
      return cell;
    });
  }

  Table finished(const QString& legend) && {
    shown_.describe(table_, legend, choices_.intervals);
    return std::move(table_);
  }

 private:
  QString meanText(const RankedColumn& ranked, const QString& model) const {
    return ranked.cellOf(model, choices_.decimals).text.section(' ', 0, 0);
  }

  ShownResults shown_;
  const TableChoices& choices_;
  std::vector<RankedColumn> ranked_;
  Table table_;
};

}  // namespace

std::vector<Measure> tableMeasures(const Document& document) {
  const Study& study = document.study;
  std::vector<Measure> measures = document.view.table.measures;
  std::erase_if(measures, [&](const Measure& measure) { return !study.computes(measure); });
  if (!measures.empty()) return measures;
  const Protocol protocol = leadingMeasure(document).protocol;
  std::vector<int> ks = study.measuredKs();
  ks.resize(std::min<std::size_t>(2, ks.size()));
  for (const Metric metric : infoOf(study.task).tableMetrics.at(protocol)) {
    for (const int k : ks) measures.push_back({protocol, metric, k});
  }
  return measures;
}

Table mainTable(const Document& document) {
  const QString focus = document.focus();
  QStringList models = document.shownModels();
  models.removeIf(
      [&](const QString& model) { return model != focus && document.view.table.leftOut.contains(model); });
  // Papers put their own model last.
  if (!focus.isEmpty() && !document.view.order.contains(focus))
    models.move(models.indexOf(focus), models.size() - 1);

  PaperTable table(document, "table-main", "Results", models);
  for (const QString& model : models) table.addModel(model, focus, true);
  QString legend = QString("best in bold, second underlined. %1 Differs from %2 (%3).")
                       .arg(kDiffersMark, focus.isEmpty() ? "the best" : table.labelFor(focus), testPhrase());
  if (!focus.isEmpty() && models.size() > 1) {
    table.startGroup();
    table.addRow("Gain (%)", [&](const RankedColumn& ranked) {
      TableCell cell = gainCell(ranked.gain(focus, ranked.bestBeside(focus)));
      if (ranked.differ(focus, ranked.bestBeside(focus))) cell.mark = kDiffersMark;
      return cell;
    });
    legend += QString(" Gain: of %1 over the best other row.").arg(table.labelFor(focus));
  }
  return std::move(table).finished(legend);
}

Table ablationTable(const Document& document) {
  const Study& study = document.study;
  const auto baseOf = [&](const QString& model) { return study.modelOf(model)->identity().name; };
  QStringList models = document.shownModels();
  models.removeIf([&](const QString& model) {
    return study.modelOf(model) == nullptr ||
           std::ranges::count(study.variants, baseOf(model), &Variant::model) == 0;
  });
  PaperTable table(document, "table-ablation", "Ablation", models);
  QStringList bases;
  for (const QString& model : models) bases << baseOf(model);
  bases.removeDuplicates();
  for (const QString& base : bases) {
    QStringList family = models;
    family.removeIf([&](const QString& model) { return baseOf(model) != base; });
    if (family.contains(base)) family.move(family.indexOf(base), 0);
    table.startGroup();
    for (const QString& model : family) table.addModel(model, family.front(), false);
  }
  return std::move(table).finished(
      QString("best in bold. %1 Differs from the first row%2 (%3).")
          .arg(kDiffersMark, bases.size() > 1 ? " of its group" : "", testPhrase()));
}

}  // namespace asnmf
