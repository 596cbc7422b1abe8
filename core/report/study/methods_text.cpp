#include <set>

#include "core/base/text.h"
#include "core/base/version.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/citations.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/stability_report.h"
#include "core/report/study/study_report.h"

namespace asnmf {
namespace {

// Empty, or starting with a space.
QString cite(const QString& subject) {
  const QString text = citeInText(citationKeysOf(subject));
  return text.isEmpty() ? text : ' ' + text;
}

// Those that a table or a figure of the report shows.
std::vector<Measure> reportedMeasures(const Document& document) {
  std::vector<Measure> measures = tableMeasures(document);
  measures.insert(measures.end(), {leadingMeasure(document), analysedMeasure(document), rateMeasure(document),
                                   kMeasures(document).front()});
  return measures;
}

bool reportsSampled(const Document& document) {
  return std::ranges::count(reportedMeasures(document), Protocol::Sampled, &Measure::protocol) > 0;
}

QString metricsParagraph(const Document& document) {
  QStringList sentences;
  for (const Measure& measure : reportedMeasures(document)) {
    const MetricInfo& metric = infoOf(measure.metric);
    sentences << QString("%1%2 is %3%4.")
                     .arg(metric.label, metric.hasK() ? "@K" : "", metric.definition, cite(metric.name));
  }
  for (const Measure& measure : reportedMeasures(document))
    sentences << protocolSentence(measure.protocol, document.study.seenInSplit());
  if (infoOf(document.study.split).usesTimes && infoOf(document.study.task).ranksItems &&
      document.study.coldItems == ColdItems::Missed)
    sentences << "Lists hold only items that have training data.";
  if (reportsSampled(document))
    sentences << QString("Sampled metrics%1 can order models otherwise than full ranking does%2.")
                     .arg(cite("sampled"), cite("sampled-caution"));
  sentences.removeDuplicates();
  return sentences.join(' ');
}

QString listOf(const std::vector<int>& values, const QString& unit = {}) {
  QStringList words;
  for (const int value : values) words.append(QString::number(value) + unit);
  return joinWithAnd(words);
}

QString splitSentence(const Study& study) {
  return QString(infoOf(study.split).method)
      .replace("{pairs}", infoOf(study.task).pairs())
      .replace("{rates}", listOf(study.allRates(), "%"));
}

QString protocolParagraph(const Document& document) {
  const Study& study = document.study;
  QStringList sentences{infoOf(study.task).method, splitSentence(study), infoOf(study.task).scoring};
  const auto cutsEvents = [](const DatasetResults& results) { return results.facts.eventsHash != 0; };
  if (infoOf(study.split).usesTimes && std::ranges::any_of(document.results, cutsEvents))
    sentences.insert(
        2,
        "The cut came first: repeated pairs were merged on each side of it, and any minimum of "
        "interactions counted the training side alone." +
            QString(study.seen == Seen::Allowed ? "" : " A later row of a training pair is not tested."));
  if (study.seenInSplit() == Seen::Allowed)
    sentences << "Seen items were allowed: a pair that is in training stays a candidate, and is a test pair "
                 "if it comes again after the cut.";
  if (infoOf(study.task).ranksItems) sentences.append(coldItemsSentence(study.coldItems));

  sentences.append(
      study.repeats == 1
          ? QString("There was one run, with seed %1.").arg(study.seed)
          : QString("Each result is the mean of %1 repeats, with seeds %2 to %3 for all that is random.")
                .arg(study.repeats)
                .arg(study.seed)
                .arg(study.seeds().back()));
  if (hasOneTestPart(study.split)) {
    sentences << "The split has one test part, so the 95% Student t intervals are over its users" +
                     QString(study.repeats > 1 ? " and the repeats' seeds, whose variances are added." : ".");
  } else if (study.repeats > 1) {
    sentences << "Intervals are 95% Student t intervals over the repeats.";
  }
  sentences.append(
      QString("Models were compared by paired t tests over users, on each user's mean over the repeats, with "
              "Holm's correction%1 over all pairs of the study's models in one measure.")
          .arg(cite("holm")));
  const auto hasFailures = [](const DatasetResults& results) { return !results.failures.empty(); };
  if (!study.outside.empty() || std::ranges::any_of(document.results, hasFailures))
    sentences.append(
        "Where a model lacks a repeat, all are shown and tested on the repeats that they share.");
  sentences.removeDuplicates();
  return sentences.join(' ');
}

// How each of a model's current fits was resolved, on every dataset.
std::vector<const Resolution*> resolutionsOf(const Document& document, const QString& model) {
  std::vector<const Resolution*> resolutions;
  for (const DatasetResults& results : document.results) {
    for (const auto& [key, cell] : results.cells) {
      if (key.model == model && !cell.stale &&
          key == document.study.cellKey(model, key.rate, document.study.choosesRank() ? kAutoRank : key.rank,
                                        key.seed))
        resolutions.push_back(&cell.result->resolution);
    }
  }
  return resolutions;
}

QStringList subjectsOfModel(const Document& document, const QString& name) {
  const Model& model = *document.study.modelOf(name);
  if (model.identity().isCommand) return {};
  QStringList subjects{model.identity().name};
  const auto isApproximate = [&](const Resolution* resolution) {
    return model.qualifier(resolution->settings) == "sparse";
  };
  if (std::ranges::any_of(resolutionsOf(document, name), isApproximate))
    subjects << model.identity().name + "-sparse";
  return subjects;
}

QStringList keysOfSubjects(const QStringList& subjects) {
  QStringList keys;
  for (const QString& subject : subjects) keys += citationKeysOf(subject);
  return keys;
}

QStringList modelSentences(const Document& document, const QString& name) {
  const Model& model = *document.study.modelOf(name);
  const Model::Identity& identity = model.identity();
  const bool isVariant = name != identity.name;
  const QString cited =
      (modelLabel(identity.name) + ' ' + citeInText(keysOfSubjects(subjectsOfModel(document, name))))
          .trimmed();
  QStringList sentences{isVariant ? QString("“%1” is a variant of %2.").arg(name, cited)
                                  : cited + ": " + identity.description};
  if (isVariant && !document.study.builtInModels().contains(identity.name)) sentences << identity.description;
  const std::vector<const Resolution*> resolutions = resolutionsOf(document, name);
  QStringList used;
  std::set<int> ranks;
  std::set<int> epochs;
  for (const Resolution* resolution : resolutions) {
    used += model.departures(resolution->settings);
    if (model.labelFor(resolution->settings).contains(kLikePopular))
      used << "a ranking by popularity in place of its own";
    ranks.insert(resolution->rank);
    if (!resolution->curve.empty()) epochs.insert(resolution->settings.value("iterations").toInt());
  }
  QStringList phrases = used;
  phrases.removeDuplicates();
  for (QString& phrase : phrases) {
    if (used.count(phrase) < std::ssize(resolutions))
      phrase += QString(" (in %1 of its %2 fits)").arg(used.count(phrase)).arg(resolutions.size());
  }
  if (!phrases.isEmpty()) sentences.append(QString("It used %1.").arg(joinWithAnd(phrases)));
  if (!epochs.empty()) {
    sentences << QString("Early stopping on validation data chose %1%2.")
                     .arg(epochs.size() > 1 ? QString("%1 to ").arg(*epochs.begin()) : QString(),
                          formatCount(*epochs.rbegin(), "epoch"));
  }
  if (document.study.leavesUntuned(name)) sentences << "It had no ranges, and so was not tuned.";
  if (document.study.choosesRank() && identity.usesRank && !ranks.empty()) {
    sentences.append(
        QString("Its chosen %1 %2.")
            .arg(ranks.size() == 1 ? "rank was" : "ranks were", listOf({ranks.begin(), ranks.end()})));
  }
  if (const QString fixed = fixedSettingsOf(document.study, name); !fixed.isEmpty())
    sentences.append(QString("%1 was given %2.").arg(modelLabel(name), fixed));
  return sentences;
}

QString validationPart(const Study& study, const Resolution& resolution) {
  if (resolution.folds > 1) return "several random tenths of the training part";
  const SplitInfo& split = infoOf(resolution.validation);
  if (!study.sizesValidation() || study.validationPercent == 0 || split.sizedValidation.isEmpty())
    return split.validation;
  return split.sizedValidation.arg(study.validationPercent) + ", cut from the training part";
}

QString validationPhrase(const Study& study, const Resolution& resolution) {
  const QString part = validationPart(study, resolution);
  return QString("%1 (%2) on %3")
      .arg(metricLabel(resolution.measure), labelOf(resolution.measure.protocol), part);
}

QStringList choiceSentences(const Document& document) {
  const Study& study = document.study;
  QStringList validations;
  QStringList checked;
  for (const QString& model : study.builtInModels()) {
    for (const Resolution* resolution : resolutionsOf(document, model)) {
      if (resolution->trials.empty()) continue;
      validations.append(validationPhrase(study, *resolution));
      checked.append(modelLabel(model));
    }
  }
  validations.removeDuplicates();
  checked.removeDuplicates();

  const std::vector<int> ranks = study.allRanks();
  QStringList sentences{
      study.choosesRank()
          ? "Each model's rank was chosen inside each split."
          : QString("The %1 %2.").arg(ranks.size() == 1 ? "rank was" : "ranks were", listOf(ranks))};
  const auto hasRank = [&](const QString& model) { return study.modelOf(model)->identity().usesRank; };
  if (std::ranges::none_of(study.builtInModels(), hasRank)) sentences.clear();
  sentences.append(QString("%1 that were not given were %2.")
                       .arg(study.commands.empty() ? "Settings" : "Built-in models' settings",
                            study.tune ? QString("searched inside each split, with up to %1 a model")
                                             .arg(formatCount(study.tuning.budget, "fit"))
                                       : "derived from the training part alone"));
  for (const auto& [name, range] : study.tuning.ranges) {
    if (name == kRankRange ? !study.choosesRank() : !study.tune) continue;
    sentences.append(QString("The search kept %1 from %2 to %3.")
                         .arg(name, formatExact(range.low), formatExact(range.high)));
  }
  if (!validations.isEmpty()) {
    sentences.append(
        QString("Choices for %1 were made by %2; each model was then fitted on the whole training part.")
            .arg(joinWithAnd(checked), validations.join(", or by ")));
  }
  return sentences;
}

QString choicesParagraph(const Document& document) {
  const Study& study = document.study;
  QStringList sentences = study.builtInModels().isEmpty() ? QStringList() : choiceSentences(document);
  for (const OutsideScores& scores : study.outside) {
    if (!study.allModelNames(scores.dataset).contains(scores.name)) continue;
    sentences.append(QString("%1 was trained outside this program, which only evaluated its scores, on the "
                             "splits for which they were given.")
                         .arg(modelLabel(scores.name)));
  }
  sentences.removeDuplicates();
  return sentences.join(' ');
}

}  // namespace

QStringList citedWorks(const Document& document) {
  QStringList subjects{"holm"};
  if (usesBetting(document)) subjects << "betting";
  for (const DatasetResults& results : document.results) subjects << results.facts.ownName;
  for (const Measure& measure : reportedMeasures(document)) subjects << nameOf(measure.metric);
  if (reportsSampled(document))
    subjects << "sampled"
             << "sampled-caution";
  for (const QString& model : document.study.builtInModels()) subjects += subjectsOfModel(document, model);
  return keysOfSubjects(subjects);
}

QStringList methodsParagraphs(const Document& document) {
  QStringList paragraphs;
  for (const DatasetResults& results : document.results) {
    QStringList sentences = results.facts.preprocessing + results.facts.warnings + results.failureSentences();
    // What a command printed has no place in a paper.
    for (QString& sentence : sentences) sentence = sentence.section('\n', 0, 0);
    sentences.removeDuplicates();
    const DatasetFacts& facts = results.facts;
    if (facts.preprocessing.isEmpty()) sentences.prepend("Nothing was filtered or merged.");
    paragraphs << datasetLabel(facts) + cite(facts.ownName) + ": " + sentences.join(' ');
  }
  paragraphs << protocolParagraph(document) << metricsParagraph(document);
  for (const QString& model : document.study.builtInModels())
    paragraphs << modelSentences(document, model).join(' ');
  paragraphs << choicesParagraph(document);
  paragraphs << stabilityMethods(document);
  paragraphs.append(
      QString("Written by asnmf %1. %2").arg(programVersion(), document.mixedOrigins()).trimmed());
  return paragraphs;
}

}  // namespace asnmf
