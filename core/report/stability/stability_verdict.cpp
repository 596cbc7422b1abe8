
#include <cmath>

#include "core/base/text.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

const QString kNotMeasured = "Nothing is measured for these settings yet.";

QString fitSentence(const ItemHoldout& holdout) {
  return QString(
             "The loss: AS-NMF at rank %1 on %2% of the items, with seed %3. Its mean loss is %4 on the %5 "
             "and %6 on the %7 held out.")
      .arg(holdout.resolution.rank)
      .arg(holdout.request.rate)
      .arg(holdout.request.seed)
      .arg(formatNumber(holdout.inputs.risk), formatCount(std::llround(holdout.inputs.items), "fitted item"),
           formatNumber(holdout.heldOut.mean), formatCount(holdout.heldOut.count));
}

QString scaleText(const Range& scale) {
  return formatExact(scale.low) + " to " + formatExact(scale.high);
}

QString assumptionsOf(const ItemHoldout& holdout, const LossCertificate& certificate) {
  return QString(
             "Assumed: items are independent draws from one distribution, over a fixed set of users%1. The "
             "ceiling needs no assumption beyond that: under this basis no item can have a loss above %2.")
      .arg(usesValues(holdout.request.task) ? ", with ratings from " + scaleText(holdout.scale.value())
                                            : QString(),
           formatNumber(certificate.ceiling));
}

QString againstSpread(const QString& subject, double beta, double spread) {
  if (beta < spread)
    return QString("%1 is only %2, so the data contradict it.").arg(subject, formatNumber(beta));
  if (spread <= 0) return QString("%1 is %2.").arg(subject, formatNumber(beta));
  return QString("%1 is %2, or %3 times that.").arg(subject, formatNumber(beta), formatRatio(beta / spread));
}

}  // namespace

QString whyNoCertificate(const Document& document, int dataset) {
  const Study& study = document.study;
  const DatasetResults& results = document.results[dataset];
  const CellKey key = shownHoldout(study);
  const ItemHoldout* holdout = holdoutAt(document, dataset, key);
  if (holdout != nullptr && holdout->certificateFor(study) != nullptr) return {};
  if (!study.observedValues()) return "A certificate needs a rating scale, and none is declared.";
  if (holdout != nullptr && holdout->hasScaleOf(study)) {
    return QString("There is no certificate: the declared scale of %1 leaves out %2.")
        .arg(scaleText(study.observedValues().value()), formatCount(holdout->valuesOffScale, "rating"));
  }
  if (const HoldoutFailure* failure = results.holdoutFailure(study, key))
    return "There is no certificate. " + failure->message;
  return study.hasBounds() ? "The certificate is not measured yet."
                           : "The certificate is for AS-NMF, which is not among the models.";
}

Verdict certificateVerdict(const Document& document, int dataset) {
  Verdict verdict{whyNoCertificate(document, dataset)};
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  if (holdout == nullptr) return verdict;
  const double delta = document.view.whatIf.delta;
  verdict.details << fitSentence(*holdout);
  if (const LossCertificate* certificate = holdout->certificateFor(document.study)) {
    verdict.sentence =
        QString(
            "With %1 confidence, AS-NMF's expected loss on a new item is at most %2. It measured "
            "%3 on held-out items.")
            .arg(confidencePercent(delta), formatNumber(certificate->at(delta)),
                 formatNumber(holdout->heldOut.mean));
    verdict.details << assumptionsOf(*holdout, *certificate);
  }
  if (const std::optional<double> bernstein = holdout->bernsteinCertificate(delta)) {
    verdict.details << QString("From an earlier version: its empirical Bernstein certificate is %1.%2")
                           .arg(formatNumber(*bernstein),
                                !usesValues(holdout->request.task)
                                    ? ""
                                    : " It took the largest fitted rating for the top of the scale.");
  }
  return verdict;
}

Verdict paperVerdict(const Document& document, int dataset) {
  const ItemHoldout* holdout = holdoutAtSliders(document, dataset);
  if (holdout == nullptr) return {kNotMeasured};
  const Bounds bounds = holdout->bounds(document.view.whatIf.delta);
  const LossCertificate* certificate = holdout->certificateFor(document.study);
  const double ceiling = certificate != nullptr ? certificate->ceiling : holdout->inputs.maxLoss;
  Verdict verdict{
      QString(
          "%1 With items held out, they allow a mean loss of %2 and %3, and no %4 can have a loss above %5.")
          .arg(bounds.boundFixed >= ceiling ? "The paper's bounds are too large to say anything here."
                                            : "The paper's bounds are small enough to say something here.",
               formatNumber(bounds.boundFixed), formatNumber(bounds.boundUpdated),
               certificate != nullptr ? "item" : "fitted item", formatNumber(ceiling))};

  QString fixed =
      QString("U fixed: two items' losses differ by up to %1. ").arg(formatNumber(holdout->lossSpread)) +
      againstSpread("Theorem 3's β", bounds.betaFixed, holdout->lossSpread);
  if (certificate != nullptr) fixed += ' ' + againstSpread("The certified β", ceiling, holdout->lossSpread);
  verdict.details << fixed;
  if (const auto& replacements = holdout->replacements) {
    verdict.details
        << QString(
               "U updated: over %1 with one item replaced, losses differ by up to %2. %3 One item's "
               "own loss moved by up to %4: a lower estimate of β, and no guarantee.")
               .arg(formatCount(replacements->trials, "refit"), formatNumber(replacements->refitSpread),
                    againstSpread("Theorem 5's β", bounds.betaUpdated, replacements->refitSpread),
                    formatNumber(replacements->measuredBeta));
  }
  QStringList departures;
  if (holdout->inputs.rank != holdout->resolution.rank)
    departures
        << QString("Restarts or a popularity factor make r = %1 in the bounds.").arg(holdout->inputs.rank);
  if (holdout->resolution.settings.value("solver") != "multiplicative")
    departures << "Theorems 5 and 6 assume multiplicative updates, which this fit did not use.";
  if (!departures.isEmpty()) verdict.details << departures.join(' ');
  return verdict;
}

QString subjectAmong(const Document& document, const QStringList& models) {
  for (const QString& model : {document.focus(), document.study.boundedModel()}) {
    if (models.contains(model)) return model;
  }
  return models.value(0);
}

QString confidencePercent(double delta) {
  return QString::number(100 * (1 - delta), 'g', 14) + '%';
}

QString formatRatio(double ratio) {
  const double rounded = roundToDigits(ratio, 2);
  return rounded >= 10 && rounded < 1e9 ? formatCount(std::llround(rounded)) : formatNumber(rounded, 2);
}

}  // namespace asnmf
