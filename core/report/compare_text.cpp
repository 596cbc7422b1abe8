#include "core/report/compare_text.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/evaluation/protocols.h"

namespace asnmf {

std::vector<Metric> metricsOf(Task task, Protocol protocol) {
  return metricsOf(task == Task::Ratings           ? Protocol::Ratings
                   : protocol == Protocol::Sampled ? protocol
                                                   : Protocol::Full);
}

int shownK(const Document& document) {
  const std::vector<int>& ks = document.study.ks;
  return std::ranges::count(ks, document.view.k) > 0 ? document.view.k : ks.front();
}

Measure shownMeasure(const Document& document) {
  const Study& study = document.study;
  const View& view = document.view;
  const std::vector<Metric> metrics = metricsOf(study.task, view.protocol);
  const Metric metric = std::ranges::count(metrics, view.metric) > 0 ? view.metric : metrics.front();
  if (study.task == Task::Ratings) return {Protocol::Ratings, metric, 0};
  return {view.protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full, metric, shownK(document)};
}

Measure rateMeasure(const Document& document) {
  Measure measure = shownMeasure(document);
  // Plain full ranking falls as the rate rises, only because the test set shrinks.
  if (measure.protocol == Protocol::Full && document.study.allRates().size() > 1)
    measure.protocol = Protocol::FullShared;
  return measure;
}

std::vector<Measure> kMeasures(const Document& document) {
  if (document.study.task == Task::Ratings) {
    return {
        {Protocol::Ratings, rateMeasure(document).metric == Metric::Rmse ? Metric::Mae : Metric::Rmse, 0}};
  }
  const Protocol protocol = document.view.protocol == Protocol::Sampled ? Protocol::Sampled : Protocol::Full;
  std::vector<Measure> measures;
  for (const int k : document.study.ks) measures.push_back({protocol, Metric::Ndcg, k});
  return measures;
}

bool isPaperAccuracy(const Measure& measure) {
  return measure == Measure{Protocol::Sampled, Metric::HitRate, 10};
}

QString datasetLabel(const DatasetFacts& facts) {
  return facts.synthetic ? "Synthetic sample" : facts.name;
}

QString preprocessingNote(const DatasetFacts& facts) {
  return facts.preprocessing.isEmpty() ? QString() : " Preprocessing: " + facts.preprocessing.join(' ');
}

QString coldItemsSentence(ColdItems rule) {
  return rule == ColdItems::Missed ? "An item without training data is never a sampled negative, and as a "
                                     "test item it is a miss for every model."
                                   : "Under the rule of asnmf 1.0, items without training data are scored "
                                     "and sampled like any other, "
                                     "which raises sampled metrics.";
}

QString rateLabel(const Study& study, int rate) {
  return usesRate(study.split) ? QString::number(rate) + '%' : labelOf(study.split);
}

QString rankPhrase(const Study& study) {
  return study.choosesRank() ? "rank chosen on validation" : QString("rank %1").arg(study.chartRank);
}

QString splitPhrase(const Study& study) {
  return nameOf(study.split) + " split" + (study.tune ? ", tuned" : "");
}

QString repeatsPhrase(const Study& study) {
  return study.repeats == 1 ? "one run" : QString("mean of %1 repeats with 95% interval").arg(study.repeats);
}

QString protocolSentence(Protocol protocol) {
  switch (protocol) {
    case Protocol::Sampled:
      return QString(
                 "Sampled: each test item is ranked against %1 items that its user has no interaction with "
                 "(all of them if there are fewer), and ties count against the model.")
          .arg(kSampledNegatives);
    case Protocol::Full:
      return "Full ranking: every item outside the user's training set is ranked.";
    case Protocol::FullShared:
      return QString(
                 "Full-shared: full ranking in which every rate up to %1% is scored on the same last %2% of "
                 "the interactions, with all others hidden.")
          .arg(kSharedRate)
          .arg(100 - kSharedRate);
    case Protocol::Ratings:
      return "Errors are means over all test ratings, with predictions clipped to the scale; lower is "
             "better.";
  }
  return {};
}

QString incompleteStamp(const Document& document, int dataset, const std::vector<Group>& groups) {
  const DatasetResults& results = document.results[dataset];
  int wanted = 0;
  int current = 0;
  bool anyStale = false;
  QStringList failed;
  for (const Group& group : groups) {
    for (const CellKey& key : cellsOf(document.study, dataset, group)) {
      if (results.failures.contains(key)) {
        failed.append(modelLabel(key.model));
        continue;
      }
      ++wanted;
      current += results.current(key) != nullptr ? 1 : 0;
      anyStale = anyStale || (results.current(key) == nullptr && results.cells.contains(key));
    }
  }
  QStringList sentences;
  if (current == 0 && anyStale) {
    sentences << "Out of date: from other settings or data.";
  } else if (current < wanted) {
    sentences << QString("Partial: %1 of %2 results%3.")
                     .arg(current)
                     .arg(wanted)
                     .arg(anyStale ? "; dimmed ones are out of date" : "");
  }
  if (const qsizetype runs = failed.size(); runs > 0) {
    failed.removeDuplicates();
    sentences << QString("%1 failed in %2.").arg(joinWithAnd(failed), formatCount(runs, "run"));
  }
  return sentences.join(' ');
}

std::vector<Group> rateGroups(const Study& study) {
  std::vector<Group> groups;
  for (const int rate : study.allRates()) groups.push_back({rate, study.chartRank});
  return groups;
}

}  // namespace asnmf
