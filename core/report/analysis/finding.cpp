#include "core/report/analysis/finding.h"

#include "core/base/text.h"
#include "core/report/common/compare_text.h"

namespace asnmf {

Column analysedColumn(const Document& document) {
  const Measure measure = analysedMeasure(document);
  return {measureLabel(measure), document.shownGroup(), measure};
}

void describeAnalysis(Figure& figure, const Document& document, int dataset, const QString& explanation,
                      const QStringList& models) {
  const Column column = analysedColumn(document);
  figure.subtitle = datasetLabel(document.results[dataset].facts) + ", " + shownConditions(document.study);
  figure.stamp = warningsFor(document, dataset, {column});
  figure.caption =
      QString("%1: %2. %3 %4")
          .arg(figure.title, figure.subtitle, explanation, scoredSentence(document, dataset, {column}))
          .trimmed() +
      fixedSettingsNote(document.study, models);
}

QString formatGain(double percent) {
  return percent >= 100 ? "a factor of " + formatNumber(1 + percent / 100, 2)
                        : formatNumber(percent, 2) + '%';
}

}  // namespace asnmf
