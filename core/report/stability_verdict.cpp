#include "core/report/stability_verdict.h"

#include <cmath>

#include "core/base/text.h"
#include "core/report/stability_figures.h"

namespace asnmf {
namespace {

// "1.7 times the held-out loss"
QString timesAsMuch(double value, double reference, const QString& what) {
  if (reference <= 0) return QString("against a %1 of 0").arg(what);
  const double ratio = roundToDigits(value / reference, 2);
  return QString("%1 times the %2")
      .arg(ratio >= 10 && ratio < 1e9 ? formatCount(std::llround(ratio)) : formatNumber(ratio, 2), what);
}

QString ceilingPhrase(const ItemHoldout& holdout) {
  const QString users = formatCount(holdout.columnLength, "user");
  const QString reason = holdout.request.task == Task::Ranking
                             ? "1 for each of " + users
                             : QString("%1 × %2², the top of the fitted items' scale")
                                   .arg(users, QString::number(holdout.scaleTop));
  return QString("the ceiling M = %1 (%2)").arg(formatNumber(holdout.ceiling()), reason);
}

QString guaranteeOf(const ItemHoldout& holdout, double delta) {
  const std::optional<double> certificate = holdout.certificate(delta);
  if (!certificate) {
    return QString(
               "Guaranteed: nothing. The fitted items' scale, whose top is %1, misses %2. A certificate "
               "needs a top that is known in advance.")
        .arg(QString::number(holdout.scaleTop), formatCount(holdout.valuesOffScale, "held-out value"));
  }
  const QString scale = holdout.request.task == Task::Ranking
                            ? ""
                            : " For values without a fixed top, such as counts, it is no guarantee.";
  if (*certificate >= holdout.ceiling()) {
    return QString("Guaranteed: only that no loss passes %1. With %2, nothing lower can be certified.%3")
        .arg(ceilingPhrase(holdout), formatCount(holdout.heldOut.count, "held-out item"), scale);
  }
  return QString(
             "Guaranteed: with probability 1 − δ = %1, this fit's expected loss on a new item is at most "
             "%2, %3. This assumes that items are independent draws from one distribution, and that no "
             "loss passes %4.%5")
      .arg(QString::number(1 - delta, 'g', 12), formatNumber(*certificate),
           timesAsMuch(*certificate, holdout.heldOut.mean, "held-out loss"), ceilingPhrase(holdout), scale);
}

QString estimateOf(const ItemHoldout& holdout) {
  return QString(
             "Only estimated: the mean loss is %1 on %2 and %3 on %4 held out, a gap of %5. In %6, "
             "replacing one fitted item changed a loss by up to %7: a lower estimate of β, and no "
             "guarantee.")
      .arg(formatNumber(holdout.inputs.risk), formatCount(std::llround(holdout.inputs.items), "fitted item"),
           formatNumber(holdout.heldOut.mean), formatCount(holdout.heldOut.count),
           formatNumber(holdout.heldOut.mean - holdout.inputs.risk, 2), formatCount(holdout.trials, "trial"),
           formatNumber(holdout.measuredBeta));
}

QString betaAgainstSpread(int theorem, double beta, double spread, const QString& what) {
  if (beta < spread) {
    return QString("Theorem %1's β of %2 is below the %3 of %4, so with the fitted items' R it does not hold")
        .arg(QString::number(theorem), formatNumber(beta), what, formatNumber(spread));
  }
  return QString("Theorem %1's β is %2").arg(QString::number(theorem), timesAsMuch(beta, spread, what));
}

QString paperVerdictOf(const ItemHoldout& holdout, double delta) {
  const Bounds bounds = holdout.bounds(delta);
  QString text = QString("The paper: Theorem 4 gives %1, %2, and Theorem 6 gives %3, %4.")
                     .arg(formatNumber(bounds.boundFixed),
                          timesAsMuch(bounds.boundFixed, holdout.heldOut.mean, "held-out loss"),
                          formatNumber(bounds.boundUpdated),
                          timesAsMuch(bounds.boundUpdated, holdout.heldOut.mean, "held-out loss"));
  if (bounds.boundFixed >= holdout.ceiling())
    text += " Both lie above the ceiling, so they say nothing here.";
  text += QString(" %1; %2.")
              .arg(betaAgainstSpread(3, bounds.betaFixed, holdout.lossSpread, "loss spread"),
                   betaAgainstSpread(5, bounds.betaUpdated, holdout.refitSpread, "refit spread"));
  if (holdout.settings.value("solver") != "multiplicative")
    text += " Theorems 5 and 6 assume multiplicative updates, which this fit did not use.";
  return text;
}

}  // namespace

QStringList stabilityVerdict(const Document& document, int dataset) {
  const CellKey key = shownHoldout(document.study);
  const ItemHoldout* holdout = holdoutAt(document, dataset, key);
  if (holdout == nullptr) return {};
  const double delta = document.view.whatIf.delta;
  QString subject = QString("AS-NMF at rank %1, fitted on %2% of the items with seed %3.")
                        .arg(holdout->rank)
                        .arg(key.rate)
                        .arg(key.seed);
  if (holdout->inputs.rank != holdout->rank)
    subject +=
        QString(" With any restarts and popularity factor, r = %1 in the bounds.").arg(holdout->inputs.rank);
  return {subject, guaranteeOf(*holdout, delta), estimateOf(*holdout), paperVerdictOf(*holdout, delta)};
}

}  // namespace asnmf
