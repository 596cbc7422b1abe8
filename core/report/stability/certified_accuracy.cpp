#include "core/report/stability/certified_accuracy.h"

#include <algorithm>

#include "core/report/common/compare_text.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

constexpr int kCertifiedDecimals = 4;

Column certifiedColumn(const Document& document, const Group& group) {
  const Measure analysed = analysedMeasure(document);
  return {rateLabel(document.study, group.rate), group,
          isCertifiable(analysed.metric) ? analysed : leadingMeasure(document)};
}

struct CertifiedModel {
  double measured;
  double lower;
};

// Each repeat has another fitted model, so the lower bound is the mean of the repeats' bounds, each at δ
// divided by their number: then all hold at once with probability 1 − δ. None where the measure or the split
// has no certificate.
std::optional<CertifiedModel> certifiedModel(const Document& document, int dataset, const QString& model,
                                             const Column& column) {
  const Study& study = document.study;
  if (!certifiesAccuracy(study)) return std::nullopt;
  const DatasetResults& results = document.results[dataset];
  const std::vector<int> shared = results.sharedSeeds(study, dataset, column.group, column.measure);
  std::vector<const UnitHistogram*> repeats;
  for (const int seed : shared.empty() ? study.seeds() : shared) {
    const CellResult* cell =
        results.current(study.cellKey(model, column.group.rate, column.group.rank, seed));
    if (cell == nullptr || !cell->scores.contains(column.measure)) continue;
    if (!cell->histograms.contains(column.measure)) return std::nullopt;
    repeats.push_back(&cell->histograms.at(column.measure));
  }
  if (repeats.empty()) return std::nullopt;
  double sum = 0;
  for (const UnitHistogram* users : repeats)
    sum += certifiedAccuracy(*users, document.view.whatIf.delta / std::ssize(repeats));
  const double measured = comparedSummary(document, dataset, model, column).value().estimate.mean;
  return CertifiedModel{measured, sum / std::ssize(repeats)};
}

QString fixedDecimals(double value) {
  return QString::number(value, 'f', kCertifiedDecimals);
}

}  // namespace

void addCertifiedAccuracy(Figure& figure, const Document& document, int dataset,
                          const std::vector<Column>& columns) {
  bool any = false;
  for (Series& bars : figure.series) {
    if (bars.kind != Series::Kind::Bars) continue;
    for (Point& point : bars.points) {
      const auto certified = certifiedModel(document, dataset, bars.model, columns[std::lround(point.x)]);
      if (certified) point.lowerBound = certified->lower;
      any = any || certified;
    }
  }
  if (!any) return;
  figure.lowerBoundName =
      QString("Certified for a new user (%1)").arg(confidencePercent(document.view.whatIf.delta));
  figure.caption += " The mark on a bar is a lower bound on its metric for a new user. " +
                    certifiedAccuracyConditions(document);
}

Figure certifiedAccuracyFigure(const Document& document, int dataset) {
  const Column column = certifiedColumn(document, document.shownGroup());
  const auto shown = ShownResults::of(document, dataset, {column});
  Figure figure{.name = "certified-accuracy", .title = "Certified accuracy for a new user"};
  DotPlot plot;
  for (const QString& model : shown.models) {
    const auto certified = certifiedModel(document, dataset, model, column);
    if (!certified) continue;
    plot.rows.push_back({shown.labelOf(model),
                         model,
                         document.colourOf(model),
                         {static_cast<double>(plot.rows.size()), certified->lower},
                         true,
                         fixedDecimals(certified->lower) + " (" + fixedDecimals(certified->measured) + ')'});
  }
  if (plot.rows.empty()) return figure;
  figure.dotPlot = std::move(plot);
  figure.x.title = QString("%1: %2 lower bound (measured)")
                       .arg(measureLabel(column.measure), confidencePercent(document.view.whatIf.delta));
  shown.describe(
      figure, shown.repeats(false),
      QString("A dot is a lower bound on the expected %1 of a new user; the measured mean is in brackets. %2")
          .arg(metricLabel(column.measure), certifiedAccuracyConditions(document)));
  return figure;
}

Table certifiedAccuracyTable(const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetFacts& facts = document.results[dataset].facts;
  std::vector<Column> columns;
  for (const Group& group : rateGroups(study)) columns.push_back(certifiedColumn(document, group));
  const auto shown = ShownResults::of(document, dataset, columns);
  Table table{.name = "table-certified-accuracy",
              .title = QString("Certified %1: %2, %3, %4")
                           .arg(measureLabel(columns.front().measure), datasetLabel(facts),
                                conditionsOf(study, shown.models, Varied::Rate), shown.repeats(false)),
              .note = certifiedAccuracyConditions(document) + preprocessingNote(facts) +
                      modelNotes(document, shown.models),
              .columns = {"Model"}};
  for (const Column& column : columns) {
    table.spans.push_back({column.label + " training", static_cast<int>(table.columns.size()), 2});
    table.columns << "Measured"
                  << "At least";
  }
  for (const QString& model : shown.models) {
    std::vector<TableCell> row{{shown.labelOf(model)}};
    bool any = false;
    for (const Column& column : columns) {
      const auto certified = certifiedModel(document, dataset, model, column);
      any = any || certified;
      row.push_back(certified ? TableCell{fixedDecimals(certified->measured), certified->measured}
                              : TableCell());
      row.push_back(certified ? TableCell{fixedDecimals(certified->lower), certified->lower} : TableCell());
    }
    if (any) table.rows.push_back(std::move(row));
  }
  if (!table.rows.empty()) table.stamp = shown.warnings();
  return table;
}

QString certifiedAccuracyVerdict(const Document& document, int dataset) {
  const Column column = certifiedColumn(document, document.shownGroup());
  const QString model = subjectAmong(document, document.shownModels(dataset));
  const auto certified = certifiedModel(document, dataset, model, column);
  if (!certified) return {};
  return QString("With %1 confidence, %2's expected %3 for a new user is at least %4. It measured %5.")
      .arg(confidencePercent(document.view.whatIf.delta), document.results[dataset].labelOf(model),
           measureName(column.measure), fixedDecimals(certified->lower), fixedDecimals(certified->measured));
}

QString certifiedAccuracyConditions(const Document& document) {
  const Study& study = document.study;
  QString text =
      QString(
          "Each bound holds by itself with %1 confidence, if users are independent draws from the population "
          "that the preprocessing keeps. It is about the %2, not about the method.")
          .arg(confidencePercent(document.view.whatIf.delta),
               study.repeats == 1 ? "one fitted model" : "mean of the repeats' fitted models");
  if (study.repeats > 1) text += " δ is divided among the repeats.";
  if (std::ranges::any_of(study.data,
                          [](const DataSource& source) { return source.import.minItemInteractions > 1; }))
    text += " The filter on items counts the new users too, so they are only nearly independent.";
  if (!study.outside.empty())
    text += " An outside model must have been trained and tuned on the training users alone.";
  return text;
}

}  // namespace asnmf
