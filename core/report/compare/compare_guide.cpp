#include <QRegularExpression>

#include "core/report/common/compare_text.h"
#include "core/report/compare/comparison.h"
#include "core/report/compare/ranking.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/churn_figures.h"

namespace asnmf {

QString jointWarnings(const QStringList& stamps) {
  static const QRegularExpression sentenceEnd(R"((?<=\.) (?=\p{Lu}))");
  static const QRegularExpression numbers(R"([\d,.]+( to [\d,.]+)?|; dimmed.*)");
  QStringList sentences;
  QStringList kinds;
  for (const QString& sentence : stamps.join(' ').simplified().split(sentenceEnd, Qt::SkipEmptyParts)) {
    const QString kind = QString(sentence).remove(numbers);
    if (!kinds.contains(kind)) sentences << sentence;
    kinds << kind;
  }
  return sentences.join(' ');
}

Explanations explainComparison(const Document& document) {
  const View& view = document.view;
  const Measure ranked = rankedMeasure(document);
  const Measure other =
      infoOf(document.study.task).ranksItems ? rateMeasure(document) : kMeasures(document).front();
  Explanations terms{explainMeasure(ranked, measureName(ranked))};
  if (other != ranked) terms.push_back(explainMeasure(other, measureName(other)));
  terms.insert(terms.end(), {explainSignificance(), explainErrorBars(document.study)});
  if (isChurnLine(view.line)) {
    terms.push_back(explainChurn(refitOf(view.line)));
  } else if (view.line != LineKind::None && document.study.hasBounds()) {
    terms.push_back(explainLoss());
    if (isPaperLine(view.line)) terms.push_back(explainPaperBound());
    if (showsCertificates(view.line)) terms.push_back(explainCertificate(document));
  }
  for (const QString& model : document.shownModels(view.dataset))
    terms.push_back(explainModel(document, model));
  if (isPaperLine(view.line) || showsCertificates(view.line)) {
    const BoundExplanation bound = explainBound(document, view.dataset);
    if (!bound.formula.isEmpty())
      terms.push_back({"The lines in numbers", bound.sentence + '\n' + bound.formula});
  }
  return terms;
}

}  // namespace asnmf
