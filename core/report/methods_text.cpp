#include "core/report/methods_text.h"

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/evaluation/evaluate.h"
#include "core/report/compare_text.h"
#include "core/report/settings_tables.h"

namespace asnmf {
namespace {

QString listOf(const std::vector<int>& values, const QString& unit = {}) {
  QStringList words;
  for (const int value : values) words.append(QString::number(value) + unit);
  return joinWithAnd(words);
}

QString splitSentence(const Study& study) {
  const QString pairs = study.task == Task::Ranking ? "interactions" : "ratings";
  switch (study.split) {
    case SplitKind::Random:
      return QString(
                 "The %1 were ordered by a seeded hash of their user and item ids; the first %2 were used "
                 "for training and the rest for testing.")
          .arg(pairs, listOf(study.allRates(), "%"));
    case SplitKind::Time:
      return QString("The earliest %2 of the %1 were used for training and the rest for testing.")
          .arg(pairs, listOf(study.allRates(), "%"));
    case SplitKind::LeaveLast:
      return QString("The latest of each user's %1 was held out for testing.").arg(pairs);
    case SplitKind::Given:
      return "The given test file was used for testing, less any pairs that are also in training.";
  }
  return {};
}

QString protocolParagraph(const Document& document) {
  const Study& study = document.study;
  QStringList sentences{
      study.task == Task::Ranking
          ? "The task is ranking: repeated pairs were merged, and every interaction counts as 1."
          : "The task is rating prediction: repeated pairs were merged, and the models fit the observed "
            "values only.",
      splitSentence(study)};
  sentences.append(
      study.task == Task::Ranking
          ? "Users with both training and test interactions were scored, and metrics are means over them."
          : "A user without training ratings gets the item's mean, and an item without any the user's mean.");
  sentences.append(protocolSentence(rateMeasure(document).protocol));
  sentences.append(protocolSentence(kMeasures(document).front().protocol));
  sentences.append(
      study.repeats == 1
          ? QString("There was one run, with seed %1, so there are no intervals.").arg(study.seed)
          : QString("Each result is the mean of %1 repeats, with seeds %2 to %3 for all that is random; "
                    "intervals are 95% Student t intervals over the repeats.")
                .arg(study.repeats)
                .arg(study.seed)
                .arg(study.seeds().back()));
  sentences.append(
      "Models were compared by paired t tests over users, on each user's mean over the repeats, with "
      "Holm's correction over all pairs of models in a column.");
  sentences.removeDuplicates();
  return sentences.join(' ');
}

QString modelsParagraph(const Study& study) {
  QStringList sentences;
  for (const QString& model : study.builtInModels()) {
    const Model::Identity& identity = modelNamed(model).identity();
    sentences.append(QString("%1: %2").arg(identity.label, identity.description));
    const Settings chosen = study.settingsOf(model);
    if (!chosen.isEmpty())
      sentences.append(QString("%1 was given %2.").arg(identity.label, describeSettings(chosen)));
  }
  const std::vector<int> ranks = study.allRanks();
  sentences.append(QString("The %1 %2.").arg(ranks.size() == 1 ? "rank was" : "ranks were", listOf(ranks)));
  sentences.append(
      study.tune
          ? QString("Settings that were not given were chosen for each split by a grid search of up to %1 "
                    "trials a model, with early stopping, by %2 on 10% of the training part; each "
                    "model was then refitted on the whole training part.")
                .arg(kTuningBudget)
                .arg(measureLabel(validationMeasure(study.task)))
          : "Settings that were not given were derived from the training part alone.");
  for (const OutsideScores& scores : study.outside) {
    if (!study.allModelNames(scores.dataset).contains(scores.name)) continue;
    sentences.append(QString("%1 was trained outside this program, which only evaluated its scores, on the "
                             "splits for which they were given.")
                         .arg(scores.name));
  }
  sentences.removeDuplicates();
  return sentences.join(' ');
}

}  // namespace

QStringList methodsParagraphs(const Document& document) {
  QStringList paragraphs{protocolParagraph(document), modelsParagraph(document.study)};
  if (document.study.models.contains(kBoundedModel)) {
    paragraphs.append(QString("The bounds are Theorems 3 to 6 of Sun and Yang (2023), "
                              "doi:10.3390/electronics12051147, with δ = %1. A sample is one item's "
                              "column. m and n count the users and items with training data, R is the "
                              "largest column norm, M = R², ‖U‖ is the Frobenius norm with unit columns, "
                              "and the risk is the mean loss of the training columns. The paper leaves "
                              "its evaluation protocol open, so the one above is our reading.")
                          .arg(formatExact(document.view.whatIf.delta)));
  }
  paragraphs.append(QString("Written by asnmf %1.").arg(programVersion()));
  return paragraphs;
}

}  // namespace asnmf
