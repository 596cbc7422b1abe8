#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {

QString bestModelVerdict(const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const Measure measure = leadingMeasure(document);
  const RankedColumn ranked(document, dataset, {{}, document.shownGroup(), measure},
                            document.shownModels(dataset));
  const QStringList& ranking = ranked.ranking();
  if (ranking.isEmpty()) return {};

  const QString& best = ranking.front();
  const QString quantity =
      (infoOf(study.task).ranksItems ? nameOf(measure.protocol) + ' ' : QString()) + metricLabel(measure) +
      (study.allRates().size() > 1 ? QString(" at %1% training").arg(study.chartRate) : QString());
  const QString value = QString::number(ranked.summaryOf(best)->estimate.mean, 'f', ranked.decimalsFor(3));
  QStringList alike;
  QStringList untested;
  QStringList absent;
  for (const QString& model : ranked.models()) {
    if (!ranking.contains(model)) absent << results.labelOf(model);
  }
  for (const QString& model : ranking.mid(1)) {
    if (!ranked.differ(best, model)) (ranked.test(best, model) ? alike : untested) << results.labelOf(model);
  }

  QString verdict = QString(ranking.size() == 1 ? "%1 has a %2 of %3" : "%1 is best by %2, with %3")
                        .arg(results.labelOf(best), quantity, value);
  if (const auto gain = ranked.gain(best, ranking.value(1))) {
    const QString second = results.labelOf(ranking[1]);
    const QString lead =
        *gain >= 100 ? "a factor of " + formatNumber(1 + *gain / 100, 2) : formatNumber(*gain, 2) + '%';
    verdict += *gain == 0 ? ", level with " + second : QString(", ahead of %1 by %2").arg(second, lead);
  }
  verdict += '.';
  if (!alike.isEmpty()) {
    verdict += QString(" By paired tests, %1 cannot be told from it.").arg(joinWithAnd(alike));
  } else if (untested.isEmpty() && ranking.size() > 1) {
    verdict += ranking.size() == 2 ? " The lead is significant."
                                   : " Its lead over every other model is significant.";
  }
  if (!untested.isEmpty() && results.tests.contains(document.shownGroup()))
    verdict += QString(" It is not tested against %1.").arg(joinWithAnd(untested));
  if (!absent.isEmpty()) verdict += QString(" There is no such value for %1.").arg(joinWithAnd(absent));
  return verdict;
}

QStringList bestModelVerdicts(const Document& document) {
  QStringList verdicts;
  for (int dataset = 0; dataset < std::ssize(document.results); ++dataset) {
    const QString prefix =
        document.results.size() > 1 ? datasetLabel(document.results[dataset].facts) + ": " : QString();
    if (const QString verdict = bestModelVerdict(document, dataset); !verdict.isEmpty())
      verdicts << prefix + verdict;
  }
  return verdicts;
}

}  // namespace asnmf
