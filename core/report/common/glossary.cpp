#include "core/report/common/glossary.h"

#include "core/base/text.h"
#include "core/evaluation/protocols.h"
#include "core/report/common/compare_text.h"

namespace asnmf {
namespace {

QString howItemsAreRanked(Protocol protocol) {
  if (protocol == Protocol::Sampled) {
    return QString(
               " In our reading of the paper, a test item competes with only %1 random items, so the scores "
               "differ much "
               "from those of full ranking.")
        .arg(kSampledNegatives);
  }
  if (protocol != Protocol::FullShared) return {};
  return QString(
             " Every training rate is tested on the same %1% of the data, so that rates can be compared. The "
             "values therefore differ from those on a whole test part.")
      .arg(100 - kSharedRate);
}

}  // namespace

Explanation explainModel(const Document& document, const QString& model) {
  const Model* builtIn = document.study.modelOf(model);
  const QString fixed = fixedSettingsOf(document.study, model);
  const QString text =
      builtIn == nullptr ? QString("Your own model, from its files of scores.")
      : builtIn->identity().name == model
          ? builtIn->identity().gist
          : QString("A copy of %1, with %2.")
                .arg(modelLabel(builtIn->identity().name), fixed.isEmpty() ? "the same settings" : fixed);
  return {modelLabel(model), text, document.colourOf(model)};
}

Explanations explainModels(const Document& document, const QStringList& models) {
  Explanations terms;
  bool anyIsLikePopular = false;
  for (const QString& model : models) {
    terms.push_back(explainModel(document, model));
    anyIsLikePopular |= document.results[document.view.dataset].labelOf(model).contains(kLikePopular);
  }
  if (anyIsLikePopular) {
    terms.push_back(
        {kLikePopular,
         "Such a model ranks by popularity, which did about as well on validation data or was asked for."});
  }
  return terms;
}

QString gistOf(Metric metric) {
  const MetricInfo& info = infoOf(metric);
  return QString("%1. %2 is better.").arg(info.gist, info.lowerIsBetter ? "Lower" : "Higher");
}

Explanation explainMeasure(const Measure& measure, const QString& name) {
  const QString length = measure.k > 0 ? QString(" A list has %1.").arg(formatCount(measure.k, "item")) : "";
  const char* fullName = infoOf(measure.metric).fullName;
  return {name, (fullName != nullptr ? fullName + QString(". ") : QString()) + gistOf(measure.metric) +
                    length + howItemsAreRanked(measure.protocol)};
}

Explanation explainErrorBars(const Study& study) {
  if (study.repeats == 1 && !hasOneTestPart(study.split))
    return {"Error bars", "One run has none. With more repeats they show where the true mean probably lies."};
  return {"Error bars",
          capitalised(repeatsPhrase(study)) + ": the range in which the true mean probably lies."};
}

Explanation explainSignificance() {
  return {"Significant",
          "A difference that luck is unlikely to explain, by a paired t test over the users. Models that it "
          "cannot tell apart are a tie."};
}

Explanation explainLoss() {
  return {
      "Loss",
      "How badly AS-NMF rebuilds an item's column of the data, as a squared error. It is not the accuracy "
      "of the lists."};
}

Explanation explainPaperBound() {
  return {"The paper's bound",
          "The formula of Sun and Yang (2023) for the most loss to expect on a new item. It grows with the "
          "rank, with the size R of the "
          "largest item and with the size ‖U‖ of the factors. No training loss exceeds R², so a bound above "
          "that says nothing."};
}

Explanation explainCertificate(const Document& document) {
  return {
      "Certificate",
      QString("A limit on the loss to expect on a new item, which holds with %1% confidence. It comes from a "
              "separate fit on the training rate's share of the items, and from the losses of the others.")
          .arg(100 * (1 - document.view.whatIf.delta))};
}

Explanation explainChurn(Refit refit) {
  return {
      labelOf(refit),
      QString(
          "The share of a user's list that changes when the model is trained again %1. Lower is steadier.")
          .arg(refit == Refit::Reduced ? "without a random 1% of its data" : "from another random start")};
}

}  // namespace asnmf
