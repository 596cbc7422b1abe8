#include "core/report/common/compare_text.h"

#include <QRegularExpression>

#include <algorithm>

#include "core/base/text.h"
#include "core/evaluation/protocols.h"

namespace asnmf {

Protocol shownProtocol(const Document& document) {
  const TaskInfo& task = infoOf(document.study.task);
  return task.nearest(document.study.onlyProtocol.value_or(document.view.protocol));
}

int shownK(const Document& document) {
  const std::vector<int>& ks = document.study.ks;
  return std::ranges::count(ks, document.view.k) > 0 ? document.view.k : ks.front();
}

Measure shownMeasure(const Document& document) {
  const Protocol protocol = shownProtocol(document);
  const std::vector<Metric> metrics = metricsOf(protocol);
  const Metric chosen = document.view.metric;
  const Metric metric = std::ranges::count(metrics, chosen) > 0 ? chosen : metrics.front();
  return {protocol, metric, infoOf(metric).hasK() ? shownK(document) : 0};
}

Measure leadingMeasure(const Document& document) {
  const TaskInfo& task = infoOf(document.study.task);
  const auto [protocol, metric, k] = task.leading;
  return {task.nearest(document.study.onlyProtocol.value_or(protocol)), metric, k > 0 ? shownK(document) : 0};
}

Measure analysedMeasure(const Document& document) {
  const std::optional<Measure>& chosen = document.view.analysed;
  return chosen && document.study.computes(*chosen) ? *chosen : leadingMeasure(document);
}

Measure rateMeasure(const Document& document) {
  Measure measure = shownMeasure(document);
  // Plain full ranking falls as the rate rises, only because the test set shrinks.
  const Measure shared{Protocol::FullShared, measure.metric, measure.k};
  return measure.protocol == Protocol::Full && document.study.allRates().size() > 1 &&
                 document.study.computes(shared)
             ? shared
             : measure;
}

Measure rankedMeasure(const Document& document) {
  if (!infoOf(document.study.task).ranksItems) return shownMeasure(document);
  Measure measure = kMeasures(document).front();
  measure.k = shownK(document);
  return measure;
}

std::vector<Measure> kMeasures(const Document& document) {
  const TaskInfo& task = infoOf(document.study.task);
  const Protocol protocol = shownProtocol(document);
  if (!task.ranksItems) {
    const std::vector<Metric>& usual = task.tableMetrics.at(protocol);
    return {{protocol, rateMeasure(document).metric == usual.front() ? usual.back() : usual.front(), 0}};
  }
  const Metric chosen = document.view.kMetric;
  const Metric metric = std::ranges::count(metricsOf(protocol), chosen) > 0 ? chosen : Metric::Ndcg;
  std::vector<Measure> measures;
  measures.reserve(document.study.ks.size());
  for (const int k : document.study.ks) measures.push_back({protocol, metric, k});
  return measures;
}

Document withPaperKChart(Document document) {
  document.view.kMetric = Metric::Ndcg;
  return document;
}

bool isPaperAccuracy(const Measure& measure) {
  return measure == Measure{Protocol::Sampled, Metric::HitRate, 10};
}

QString datasetLabel(const DatasetFacts& facts) {
  return facts.synthetic ? "Synthetic sample" : facts.name;
}

QString preprocessingNote(const DatasetFacts& facts) {
  // A study file holds only the whole sentences, which end in their counts: "… was applied (12 users
  // removed)."
  static const QRegularExpression closingCounts(R"( \(\d[^()]*\)(?=\.$))");
  DatasetFacts brief = facts;
  brief.preprocessing.replaceInStrings(closingCounts, {});
  return preprocessingWithCounts(brief);
}

QString preprocessingWithCounts(const DatasetFacts& facts) {
  return facts.preprocessing.isEmpty() ? QString() : " Preprocessing: " + facts.preprocessing.join(' ');
}

QString coldItemsSentence(ColdItems rule) {
  return rule == ColdItems::Missed ? "An item without training data is never a sampled negative, and as a "
                                     "test item it is a miss for every model."
                                   : "Under the rule of asnmf 1.0, items without training data are scored "
                                     "and sampled like any other, which raises sampled metrics.";
}

QString rateLabel(const Study& study, int rate) {
  return usesRate(study.split) ? QString::number(rate) + '%' : labelOf(study.split);
}

QString rankPhrase(const Study& study) {
  return study.choosesRank() ? "rank chosen on validation" : QString("rank %1").arg(study.chartRank);
}

QString conditionsOf(const Study& study, const QStringList& models, Varied varied) {
  QStringList parts{infoOf(study.split).phrase + QString(" split")};
  if (const int validation = study.validationPercent; usesRate(study.split) && varied != Varied::Rate) {
    parts.last() += validation > 0 ? QString(" %1/%2/%3")
                                         .arg(study.chartRate - validation)
                                         .arg(validation)
                                         .arg(100 - study.chartRate)
                                   : QString(", %1% training").arg(study.chartRate);
  }
  if (study.seenInSplit() == Seen::Allowed) parts.last() += ", seen items allowed";
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(models, [&](const QString& name) { return holds(study.modelOf(name)); });
  };
  QStringList fits;
  if (study.tune &&
      any([](const Model* model) { return model != nullptr && !model->settingSpecs().empty(); }))
    fits << "tuned";
  if (varied != Varied::Rank &&
      any([](const Model* model) { return model != nullptr && model->identity().usesRank; }))
    fits << rankPhrase(study);
  if (!fits.isEmpty() && any([](const Model* model) { return model == nullptr; }))
    return parts.first() + " (built-in models: " + fits.join(", ") + ')';
  return (parts + fits).join(", ");
}

QString fixedSettingsOf(const Study& study, const QString& model) {
  Settings fixed = study.settingsOf(model);
  const auto variant = std::ranges::find(study.variants, model, &Variant::name);
  if (variant != study.variants.end() && variant->rank > 0) fixed[kRankSetting] = variant->rank;
  return fixed.isEmpty() ? QString() : describeSettings(fixed);
}

QString modelNotes(const Document& document, const QStringList& models) {
  const Study& study = document.study;
  QString note;
  bool hasFallback = false;
  for (const QString& model : models) {
    const Model* builtIn = study.modelOf(model);
    if (builtIn == nullptr) continue;
    for (const DatasetResults& results : document.results)
      hasFallback = hasFallback || results.labelOf(model).contains(kLikePopular);
    const QString fixed = fixedSettingsOf(study, model);
    if (builtIn->identity().name != model) {
      note += QString(" “%1” is %2%3.")
                  .arg(model, modelLabel(builtIn->identity().name),
                       fixed.isEmpty() ? QString() : " with " + fixed);
    } else if (!fixed.isEmpty()) {
      note += QString(" %1 has %2.").arg(modelLabel(model), fixed);
    }
    if (study.leavesUntuned(model))
      note += QString(" %1 has no ranges, and so was not tuned.").arg(modelLabel(model));
  }
  const char* reason =
      ": it ranks by popularity, which did about as well or better on validation data, or was asked for.";
  return hasFallback ? note + ' ' + kLikePopular + reason : note;
}

QString repeatsPhrase(const Study& study, int fewest, int most, bool withInterval) {
  const QString range = fewest < most ? QString("%1 to ").arg(fewest) : QString();
  const QString runs = most == 1 ? "one run" : QString("mean of %1%2 repeats").arg(range).arg(most);
  if (!hasOneTestPart(study.split)) return runs + (withInterval && most > 1 ? " with 95% interval" : "");
  return runs + (!withInterval ? ""
                 : most == 1   ? " with 95% interval over users"
                               : " with 95% interval over users and seeds");
}

QString protocolSentence(Protocol protocol, Seen seen) {
  const bool allowsSeen = seen == Seen::Allowed;
  switch (protocol) {
    case Protocol::Sampled:
      return QString(
                 "Sampled: each test item is ranked against %1 items that its user has no %2interaction with "
                 "(all of them if there are fewer), and ties count against the model.")
          .arg(kSampledNegatives)
          .arg(allowsSeen ? "test " : "");
    case Protocol::Full:
      return allowsSeen ? "Full ranking: every item is ranked, also those in the user's training set."
                        : "Full ranking: every item outside the user's training set is ranked.";
    case Protocol::FullShared:
      return QString(
                 "Full-shared: full ranking in which every rate up to %1% is scored on the same last %2% of "
                 "the interactions%3.")
          .arg(kSharedRate)
          .arg(100 - kSharedRate)
          .arg(allowsSeen ? "" : ", with all others hidden");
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
      // A bar is dimmed until its first repeat is up to date.
      const auto isFresh = [&](int seed) {
        return results.current(document.study.cellKey(key.model, group.rate, group.rank, seed)) != nullptr;
      };
      anyStale = anyStale || (results.current(key) == nullptr && results.cells.contains(key) &&
                              std::ranges::none_of(document.study.seeds(), isFresh));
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
