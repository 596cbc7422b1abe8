#include "core/report/stability/stability_terms.h"

#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/rank_figures.h"

namespace asnmf {
namespace {

Explanation explainHeldOutLoss() {
  return {"Held-out loss",
          "AS-NMF is fitted on a share of the items, and then rebuilds the others, which it never saw. The "
          "further their loss lies above that of the fitted items, the more it has learnt by heart."};
}

}  // namespace

Explanations churnTerms(const Document& document, Refit refit) {
  Explanations terms{
      explainChurn(refit),
      {"Against accuracy",
       "A model can be steady without being good, so the second chart shows both. A steady model "
       "lies to the left."},
      explainSignificance(),
      explainErrorBars(document.study)};
  if (!document.study.outside.empty())
    terms.push_back(
        {"Your own model", "It takes part if X-refit.csv or X-reseed.csv lies beside its scores X.csv."});
  return terms;
}

Explanations certificateTerms(const Document& document) {
  Explanations terms{explainLoss(), explainHeldOutLoss(), explainCertificate(document)};
  if (!infoOf(document.study.task).ranksItems) return terms;
  terms.push_back(
      {"Certified accuracy",
       QString("The least score to expect for a user whom a model never saw, at the same confidence.") +
           (certifiesAccuracy(document.study) ? "" : " The split New users gives one for every model.")});
  return terms;
}

Explanations paperBoundTerms(const Document& document) {
  return {
      explainLoss(),
      explainHeldOutLoss(),
      explainPaperBound(),
      {"U fixed, U updated",
       "Theorems 3 and 4 keep the factors U as they are when an item is replaced. Theorems 5 and 6 let them "
       "be trained again."},
      explainCertificate(document),
      {"Ceiling, or certified β", "The largest loss that any item can have under this fit."},
      {"β and the spreads",
       "β is the paper's limit on how far two losses can differ, and a spread is how far they did. Measured "
       "β "
       "is the most that an item's loss moved when another item was replaced."}};
}

Explanations rankSweepTerms(const Document& document) {
  const RankSweep* sweep = document.results[document.view.dataset].rankSweep(document.study);
  const Measure measure = sweep != nullptr ? sweep->measure : infoOf(document.study.task).leading;
  return {
      {"Rank", "The number of factors, or tastes, that AS-NMF describes each user and item by."},
      {validationLabel(measure),
       gistOf(measure.metric) +
           " It is scored on a part that is set aside from the training data, so it differs from the scores "
           "on test data. A rank whose error bar reaches the dotted line cannot be told from the best."},
      explainLoss(),
      explainHeldOutLoss(),
      {"Agreement",
       "How alike the factors are when training starts from another seed. At 1 they are the same."}};
}

}  // namespace asnmf
