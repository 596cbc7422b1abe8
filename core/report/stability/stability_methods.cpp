#include <algorithm>

#include "core/base/text.h"
#include "core/report/common/citations.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/stability_report.h"

namespace asnmf {
namespace {

// What the study shows, of any dataset.
struct MeasuredKinds {
  bool certificate = false;
  bool bernstein = false;
  bool churn = false;

  explicit MeasuredKinds(const Document& document) {
    const ResultStore shown = document.resultsInUse();
    churn = !shown.all<Churn>().empty();
    for (const ItemHoldout* holdout : shown.all<ItemHoldout>()) {
      certificate = certificate || holdout->certificateFor(document.study) != nullptr;
      bernstein = bernstein || holdout->bernstein;
    }
  }
};

}  // namespace

bool usesBetting(const Document& document) {
  return certifiesAccuracy(document.study) || MeasuredKinds(document).certificate;
}

QStringList stabilityMethods(const Document& document) {
  const Study& study = document.study;
  const QString delta = formatExact(document.view.whatIf.delta);
  const MeasuredKinds measured(document);
  const QString betting = citeInText(citationKeysOf("betting"));
  QStringList paragraphs;
  if (study.hasBounds()) {
    paragraphs
        << QString(
               "The bounds are Theorems 3 to 6 of Sun and Yang (2023), doi:10.3390/electronics12051147, "
               "with δ = %1. A sample is one item's column. m and n count the users and items with training "
               "data, R is the largest column norm, M = R², ‖U‖ is the Frobenius norm with unit columns, "
               "and the risk is the mean loss of the training columns. The paper leaves its evaluation "
               "protocol open, so the one above is our reading.")
               .arg(delta);
  }
  if (measured.certificate) {
    paragraphs
        << QString(
               "For the loss certificate, AS-NMF is fitted on a random share of the items. An item's loss is "
               "the weighted squared error of its best non-negative reconstruction%1. A ceiling on that loss "
               "is computed from the fitted basis, and is also the certified β. The held-out losses then "
               "bound the expected loss by betting %3, with one bet that the "
               "training losses fix. Each certificate holds with probability 1 − δ, for δ = %2, if items "
               "are independent draws.")
               .arg(usesValues(study.task) && study.ratingScale
                        ? QString(", with ratings from %1 to %2")
                              .arg(formatExact(study.ratingScale->low), formatExact(study.ratingScale->high))
                        : QString(),
                    delta, betting);
  }
  if (measured.bernstein)
    paragraphs
        << "The empirical Bernstein certificate (Maurer and Pontil, 2009) is that of an earlier version.";
  if (certifiesAccuracy(study)) {
    paragraphs << "Certified accuracy is a lower bound by betting " + betting +
                      " on the new users' scores, with a mixture of nine fixed bets. " +
                      certifiedAccuracyConditions(document);
  }
  if (measured.churn) {
    paragraphs
        << QString(
               "%1 %2 A built-in model's refit keeps the settings of its first fit. Models are compared by "
               "paired t tests over at most %3 users, with Holm's correction.")
               .arg(churnDefinition(Refit::Reduced), churnDefinition(Refit::Reseeded),
                    formatCount(kMostPairedUsers));
  }
  return paragraphs;
}

}  // namespace asnmf
