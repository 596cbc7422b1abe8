#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

QString pValueNote(double p) {
  return p < 0.001 ? "p < 0.001" : "p = " + QString::number(p, 'f', p < 0.1 ? 3 : 2);
}

QString standingSentence(const QString& reference, const QStringList& worse, const QStringList& alike,
                         const QStringList& better) {
  if (alike.isEmpty() && worse.isEmpty() != better.isEmpty() && worse.size() + better.size() > 2)
    return reference +
           QString(" is significantly %1 than every other model.").arg(worse.isEmpty() ? "worse" : "better");
  const auto named = [others = worse.size() + alike.size() + better.size()](const QStringList& models) {
    constexpr int kMostNames = 4;
    return models.size() > kMostNames ? QString("%1 of the %2 other models").arg(models.size()).arg(others)
                                      : joinWithAnd(models);
  };
  QStringList clauses;
  if (!worse.isEmpty()) clauses << "is significantly better than " + named(worse);
  if (!better.isEmpty()) clauses << "is significantly worse than " + named(better);
  if (!alike.isEmpty()) clauses << "cannot be told from " + named(alike);
  return reference + ' ' + clauses.join(". It ") + '.';
}

}  // namespace

QString pairingExplanation() {
  return "Error bars show how a mean would move on other test data, which move all models together. A paired "
         "difference cancels that, and the differences between users too. So two models whose error bars "
         "overlap can still differ significantly.";
}

Finding differencesFromFocus(const Document& document, int dataset) {
  const DatasetResults& results = document.results[dataset];
  const Column column = analysedColumn(document);
  const auto shown = ShownResults::of(document, dataset, {column});
  const RankedColumn ranked(document, dataset, column, shown.models);
  const bool lacksFocus = !ranked.models().contains(document.focus()) ||
                          (!ranked.ranking().isEmpty() && !ranked.ranking().contains(document.focus()));
  const QString reference = lacksFocus ? ranked.ranking().value(0) : document.focus();
  const QString label = results.labelOf(reference);

  DotPlot plot{{}, "Significant", "Not significant"};
  QStringList worse;
  QStringList alike;
  QStringList better;
  for (const QString& model : ranked.models()) {
    const std::optional<Comparison> test = ranked.test(model, reference);
    if (!test || !test->margin) continue;
    const bool differs = ranked.differ(model, reference);
    plot.rows.push_back({shown.labelOf(model),
                         model,
                         document.colourOf(model),
                         {static_cast<double>(plot.rows.size()), test->difference,
                          test->difference - *test->margin, test->difference + *test->margin},
                         differs,
                         pValueNote(test->adjustedPValue)});
    (!differs                                               ? alike
     : isBetter(column.measure.metric, test->difference, 0) ? better
                                                            : worse)
        << results.labelOf(model);
  }

  Finding finding{
      {},
      {.name = "differences",
       .title = reference.isEmpty() ? "Paired differences" : "Paired differences from " + label,
       .x = {.title =
                 QString("%1: each model minus %2").arg(column.label, lacksFocus ? "the best" : label)}}};
  if (!plot.rows.empty()) {
    finding.sentence = standingSentence(label, worse, alike, better);
    finding.figure.dotPlot = std::move(plot);
  } else if (!infoOf(column.measure.metric).isPerUser()) {
    finding.sentence =
        labelOf(column.measure.metric) + " belongs to all lists together, so users cannot be paired in it.";
  } else {
    finding.sentence = ranked.models().size() < 2 ? "Differences need two models."
                       : results.lacksNewerMetrics()
                           ? kPredatesMetrics
                           : "The differences come when every model has its results.";
  }
  shown.describe(finding.figure, shown.repeats(false),
                 QString("A dot is the mean over users of each user's difference, with its 95% interval; "
                         "it is filled where the difference is significant (%1). The p-values are "
                         "corrected over all pairs of models and the intervals are not.")
                     .arg(testPhrase()));
  return finding;
}

Explanations explainDifferences(const Document& /*document*/) {
  return {
      {"Difference",
       "A dot is a model's score minus that of the focus, or without a focus of the best model. Its line is "
       "the 95% interval, in which the true difference probably lies."},
      explainSignificance(),
      {"p",
       "How often luck alone would give so large a difference, corrected for the number of pairs of "
       "models. Below 0.05 the difference is significant, and the dot is filled."},
      {"Why overlapping error bars can differ", pairingExplanation()}};
}

}  // namespace asnmf
