#include "core/report/stability/churn_figures.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"
#include "core/report/stability/stability_figures.h"
#include "core/stability/churn_comparison.h"

namespace asnmf {
namespace {

constexpr int kChurnDecimals = 3;

// One kind of churn where the sliders point.
class ShownChurn {
 public:
  ShownChurn(const Document& document, int dataset, LineKind kind)
      : document_(document),
        dataset_(dataset),
        refit_(refitOf(kind)),
        comparison_(document.study, dataset, document.results[dataset], document.shownGroup(), refit_,
                    shownK(document)),
        models_(document.shownModels(dataset)),
        measure_(rankedMeasure(document)) {
    models_.removeIf([&](const QString& model) { return !comparison_.estimate(model); });
    // Top lists hold too few scores for the sampled protocol.
    const Measure full{Protocol::Full, measure_.metric, measure_.k};
    if (document.study.computes(full) && modelsWithout(full).size() < modelsWithout(measure_).size())
      measure_ = full;
  }

  // Those that have any.
  const QStringList& models() const { return models_; }
  // Of the accuracy that stands beside the churn.
  const Measure& measure() const { return measure_; }
  QString subject() const { return subjectAmong(document_, models_); }
  QString nameOf(const QString& model) const { return document_.results[dataset_].labelOf(model); }
  Estimate of(const QString& model) const { return comparison_.estimate(model).value(); }
  TableCell cellOf(const QString& model) const {
    return models_.contains(model) ? estimateCell(of(model), kChurnDecimals) : TableCell();
  }
  std::optional<Summary> accuracyOf(const QString& model, const Measure& measure) const {
    return document_.results[dataset_].summary(document_.study, model, document_.shownGroup(), measure,
                                               comparison_.seeds());
  }
  QStringList modelsWithout(const Measure& measure) const {
    QStringList lacking = models_;
    lacking.removeIf([&](const QString& model) { return accuracyOf(model, measure).has_value(); });
    return lacking;
  }

  // By model: it minus the subject. None while a measurement is missing, since Holm's correction counts them.
  std::map<QString, Comparison> testsAgainstSubject() const {
    std::map<QString, Comparison> byModel;
    if (!isComplete()) return byModel;
    const GroupTests tests = comparison_.tests();
    for (const QString& model : models_) {
      if (const auto test = tests.between(model, subject(), {})) byModel[model] = *test;
    }
    return byModel;
  }

  bool isComplete() const {
    return missingChurnStamp(document_, dataset_, {document_.shownGroup()}).isEmpty();
  }
  QString label() const { return labelOf(refit_) + '@' + QString::number(shownK(document_)); }

  QString conditions() const {
    const Study& study = document_.study;
    return QString("%1, %2, %3")
        .arg(datasetLabel(document_.results[dataset_].facts), conditionsOf(study, models_),
             repeatsPhrase(study));
  }

  QStringList warnings() const {
    const std::vector groups{document_.shownGroup()};
    QStringList all = churnWarnings(document_, dataset_, groups.front(), refit_, shownK(document_));
    if (models_.isEmpty()) return all;
    all = QStringList{incompleteStamp(document_, dataset_, groups),
                      missingChurnStamp(document_, dataset_, groups)} +
          all;
    all.removeAll(QString());
    return all;
  }

  QString notes() const {
    return modelNotes(document_, models_) + preprocessingNote(document_.results[dataset_].facts);
  }

 private:
  const Document& document_;
  const int dataset_;
  const Refit refit_;
  const ChurnComparison comparison_;
  QStringList models_;
  Measure measure_;
};

QString churnTestNote() {
  return QString(
             "Significance is by a %1. It takes these refits as given; with several repeats, a model's "
             "interval covers other refits too.")
      .arg(testPhrase());
}

}  // namespace

Figure churnByModel(const Document& document, int dataset, LineKind kind) {
  const ShownChurn churn(document, dataset, kind);
  Figure figure{.name = nameOf(kind) + "-by-model",
                .title = kind == LineKind::Churn ? "Change in the top lists without 1% of the data"
                                                 : "Change in the top lists with another seed",
                .subtitle = churn.conditions(),
                .stamp = churn.warnings().join(' '),
                .x = {.title = churn.label() + " (lower is steadier)"}};
  if (churn.models().isEmpty()) return figure;
  const auto tests = churn.testsAgainstSubject();
  const QString subject = churn.nameOf(churn.subject());
  DotPlot plot;
  for (const QString& model : churn.models()) {
    const bool isTested = tests.contains(model);
    plot.rows.push_back(
        {churn.nameOf(model), model, document.colourOf(model),
         estimatePoint(static_cast<double>(plot.rows.size()), {.estimate = churn.of(model), .isShare = true}),
         tests.empty() || (isTested && tests.at(model).isSignificant()),
         QString::number(churn.of(model).mean, 'f', kChurnDecimals)});
  }
  figure.caption = QString("%1: %2. %3").arg(figure.title, figure.subtitle, churnDefinition(refitOf(kind)));
  if (!tests.empty()) {
    plot.filledMeans = "Differs from " + subject;
    plot.hollowMeans = subject + ", or no significant difference";
    figure.caption += ' ' + churnTestNote();
  }
  figure.caption += churn.notes();
  figure.dotPlot = std::move(plot);
  return figure;
}

Figure churnScatter(const Document& document, int dataset, LineKind kind) {
  const ShownChurn churn(document, dataset, kind);
  const Measure measure = churn.measure();
  const bool isError = lowerIsBetter(measure.metric);
  const QString quantity = isError ? "Error" : "Accuracy";
  Figure figure{.name = quantity.toLower() + "-by-" + nameOf(kind),
                .title = quantity + " against " + labelOf(kind).toLower(),
                .subtitle = churn.conditions(),
                .stamp = churn.warnings().join(' '),
                .x = {.title = churn.label() + " (lower is steadier)", .includeLow = 0},
                .y = {.title = measureLabel(measure)}};
  figure.caption =
      QString("%1: %2. The best models lie towards the %3 left. %4 %5")
          .arg(figure.title, figure.subtitle, isError ? "bottom" : "top", churnDefinition(refitOf(kind)),
               protocolSentence(measure.protocol, document.study.seenInSplit())) +
      churn.notes();
  for (const QString& model : churn.models()) {
    const std::optional<Summary> accuracy = churn.accuracyOf(model, measure);
    if (!accuracy) continue;
    figure.series.push_back({.name = churn.nameOf(model),
                             .kind = Series::Kind::Scatter,
                             .colour = document.colourOf(model),
                             .points = {estimatePoint(churn.of(model).mean, *accuracy)},
                             .model = model});
  }
  if (const QStringList lacking = churn.modelsWithout(measure); !lacking.isEmpty() && churn.isComplete())
    figure.stamp = QString("%1 Not drawn, for want of %2: %3. Choose a smaller K, or give more scores.")
                       .arg(figure.stamp, metricLabel(measure), joinWithAnd(lacking))
                       .trimmed();
  return figure;
}

Table churnTable(const Document& document, int dataset) {
  const ShownChurn data(document, dataset, LineKind::Churn);
  const ShownChurn seed(document, dataset, LineKind::SeedChurn);
  QStringList warnings = data.warnings() + seed.warnings();
  warnings.removeDuplicates();
  Table table{
      .name = "table-churn",
      .title = "Churn: " + data.conditions(),
      .note = "The share of a top K that changes with 1% less training data (churn), or with another seed." +
              data.notes(),
      .columns = {"Model", measureLabel(data.measure()), data.label(), seed.label()},
      .stamp = warnings.join(' ')};
  for (const QString& model : document.shownModels(dataset)) {
    const ShownChurn& known = data.models().contains(model) ? data : seed;
    if (!known.models().contains(model)) continue;
    const std::optional<Summary> accuracy = known.accuracyOf(model, data.measure());
    table.rows.push_back(
        {{data.nameOf(model)},
         accuracy ? estimateCell(accuracy->estimate, kChurnDecimals, accuracy->stale) : TableCell(),
         data.cellOf(model),
         seed.cellOf(model)});
  }
  return table;
}

Table churnTestsTable(const Document& document, int dataset, LineKind kind) {
  const ShownChurn churn(document, dataset, kind);
  const auto tests = churn.testsAgainstSubject();
  Table table{.name = "table-" + nameOf(kind) + "-tests",
              .title = labelOf(kind) + ", paired: " + churn.conditions(),
              .note = QString("%1 A difference is the mean over users, with its 95% interval. %2")
                          .arg(churnDefinition(refitOf(kind)), churnTestNote()) +
                      churn.notes(),
              .columns = {"Model", churn.label(), "Minus " + churn.nameOf(churn.subject()), "Corrected p",
                          "Users paired"},
              .stamp = churn.warnings().join(' ')};
  for (const QString& model : churn.models()) {
    std::vector<TableCell> row{{churn.nameOf(model)}, churn.cellOf(model), {}, {}, {}};
    if (const auto found = tests.find(model); found != tests.end()) {
      const Comparison& test = found->second;
      row[2] = estimateCell({test.difference, test.margin}, kChurnDecimals);
      row[2].text.replace('-', std::abs(test.difference) < 0.0005 ? "" : "−");
      const double p = test.adjustedPValue;
      row[3] = {p < 0.001 ? "< 0.001" : QString::number(p, 'f', 3), p};
      row[4] = {formatCount(test.users), test.users};
    }
    table.rows.push_back(std::move(row));
  }
  return table;
}

QString churnVerdict(const Document& document, int dataset, LineKind kind) {
  const ShownChurn churn(document, dataset, kind);
  if (!churn.isComplete() || churn.models().isEmpty()) return {};
  QString sentence = QString("%1 changes %2% of %3's top %4")
                         .arg(kind == LineKind::Churn ? "Dropping 1% of the training data" : "Another seed",
                              QString::number(100 * churn.of(churn.subject()).mean, 'f', 1),
                              churn.nameOf(churn.subject()), QString::number(shownK(document)));
  const auto tests = churn.testsAgainstSubject();
  QStringList steadier;
  int lessSteady = 0;
  for (const QString& model : churn.models()) {
    if (!tests.contains(model) || !tests.at(model).isSignificant()) continue;
    if (tests.at(model).difference < 0) steadier << churn.nameOf(model);
    lessSteady += tests.at(model).difference > 0 ? 1 : 0;
  }
  if (tests.empty()) return sentence + '.';
  if (lessSteady == std::ssize(tests))
    return sentence + ". That is significantly less than for any other model.";
  if (steadier.isEmpty()) return sentence + ". No model is significantly steadier.";
  return QString("%1. %2 %3 significantly steadier.")
      .arg(sentence, joinWithAnd(steadier), steadier.size() == 1 ? "is" : "are");
}

}  // namespace asnmf
