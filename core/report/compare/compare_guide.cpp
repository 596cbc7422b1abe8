#include <QRegularExpression>

#include <algorithm>
#include <iterator>

#include "core/report/common/compare_text.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/churn_figures.h"

namespace asnmf {
namespace {

QStringList sentencesOf(const QString& text) {
  static const QRegularExpression sentenceEnd(R"((?<=\.) (?=\p{Lu}))");
  return text.simplified().split(sentenceEnd, Qt::SkipEmptyParts);
}

}  // namespace

QString jointWarnings(const QStringList& stamps) {
  static const QRegularExpression numbers(R"([\d,.]+( to [\d,.]+)?|; dimmed.*)");
  QStringList sentences;
  QStringList kinds;
  for (const QString& sentence : sentencesOf(stamps.join(' '))) {
    const QString kind = QString(sentence).remove(numbers);
    if (!kinds.contains(kind)) sentences << sentence;
    kinds << kind;
  }
  return sentences.join(' ');
}

std::pair<QString, QString> chartHints(const Document& document) {
  const Measure left = rateMeasure(document);
  const Measure right = kMeasures(document).front();
  const auto hintOf = [](const Measure& measure) {
    const MetricInfo& metric = infoOf(measure.metric);
    return "Bars: " + QString(metric.gist).replace(0, 1, QChar(*metric.gist).toLower()) +
           (measure.protocol == Protocol::FullShared ? ", on one shared test part"
            : metric.lowerIsBetter                   ? " (lower is better)"
                                                     : " (higher is better)");
  };
  if (left.metric != right.metric) return {hintOf(left), hintOf(right)};
  return {hintOf(left), left.protocol == right.protocol
                            ? "Bars: the same for lists of other lengths"
                            : "Bars: the same on the whole test part, so the values differ"};
}

Explanations explainComparison(const Document& document) {
  const View& view = document.view;
  const Measure ranked = rankedMeasure(document);
  const Measure other =
      infoOf(document.study.task).ranksItems ? rateMeasure(document) : kMeasures(document).front();
  Explanations terms{explainMeasure(ranked, measureName(ranked))};
  if (other != ranked) {
    Explanation second = explainMeasure(other, measureName(other));
    QStringList sentences = sentencesOf(second.text);
    sentences.removeIf(
        [&](const QString& sentence) { return sentencesOf(terms.front().text).contains(sentence); });
    second.text = sentences.join(' ');
    terms.push_back(second);
  }
  terms.insert(terms.end(), {explainSignificance(), explainErrorBars(document.study)});
  if (isChurnLine(view.line)) {
    terms.push_back(explainChurn(refitOf(view.line)));
  } else if (view.line != LineKind::None && document.study.hasBounds()) {
    terms.push_back(explainLoss());
    if (isPaperLine(view.line)) terms.push_back(explainPaperBound());
    if (showsCertificates(view.line)) terms.push_back(explainCertificate(document));
  }
  std::ranges::move(explainModels(document, document.shownModels(view.dataset)), std::back_inserter(terms));
  return terms;
}

Explanations explainFormulas(const Document& document) {
  if (isChurnLine(document.view.line) || document.view.line == LineKind::None) return {};
  const BoundExplanation bound = explainBound(document, document.view.dataset);
  if (bound.formula.isEmpty()) return {};
  return {{"What the lines say", bound.sentence},
          {"Their formulas", QString(bound.formula).replace('\n', "\n\n")},
          {"m, n and r", "The users and the items with training data, and the rank."},
          {"R and M", "The largest norm of an item's column, and the ceiling R² of an item's loss L."},
          {"‖U‖",
           "In X ≈ UVᵀ, the Frobenius norm of the basis U with unit columns: √r, unless a factor has died."},
          {"Risk", "The mean loss of the training items."},
          {"β", "How much the paper says that one item can change a loss."},
          {"δ", "The chance that a bound fails."}};
}

}  // namespace asnmf
