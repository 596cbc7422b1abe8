#include "core/base/text.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

const QStringList kQuarterPhrases{"the least active users", "the second quarter", "the third quarter",
                                  "the most active users"};

struct ShownSubset {
  Subset subset;
  QString label;
  QString phrase;  // Follows "scores best for".
};

class SubsetChart {
 public:
  SubsetChart(const Document& document, int dataset)
      : document_(document),
        dataset_(dataset),
        results_(document.results[dataset]),
        column_(analysedColumn(document)),
        seeds_(results_.sharedSeeds(document.study, dataset, column_.group, column_.measure)) {
    if (seeds_.empty()) seeds_ = document.study.seeds();
  }

  // Of the first repeat that has arrived; the others' differ a little.
  SubsetLimits limits() const {
    for (const int seed : seeds_) {
      for (const QString& model : document_.shownModels(dataset_)) {
        const auto cell = results_.cells.find(keyOf(model, seed));
        if (cell != results_.cells.end() && cell->second.result->hasSubsets())
          return cell->second.result->coverage.limits;
      }
    }
    return {};
  }

  Finding drawn(Figure figure, const std::vector<ShownSubset>& subsets, const QString& explanation) const {
    const auto all = ShownResults::of(document_, dataset_, {column_});
    for (const QString& model : all.models) figure.series.push_back(all.seriesOf(model));
    std::vector<std::pair<QString, QStringList>> wins;
    for (const ShownSubset& shown : subsets) {
      const QString best = addBars(figure, shown);
      if (best.isEmpty()) continue;
      auto entry = std::ranges::find_if(wins, [&](const auto& win) { return win.first == best; });
      if (entry == wins.end()) entry = wins.insert(entry, {best, {}});
      entry->second << shown.phrase;
    }
    figure.y.title = column_.label;
    all.describe(figure, all.repeats(), explanation);
    return {sentenceFor(wins, figure.x.categories.size()), figure};
  }

 private:
  CellKey keyOf(const QString& model, int seed) const {
    return document_.study.cellKey(model, column_.group.rate, column_.group.rank, seed);
  }

  // Returns the best model; none where all are level. A subset that is empty is left out.
  QString addBars(Figure& figure, const ShownSubset& shown) const {
    std::map<double, QString> byValue;
    for (Series& series : figure.series) {
      std::vector<CellKey> keys;
      keys.reserve(seeds_.size());
      for (const int seed : seeds_) keys.push_back(keyOf(series.model, seed));
      const auto summary = results_.summaryOver(keys, column_.measure, shown.subset);
      if (!summary) continue;
      series.points.push_back(estimatePoint(static_cast<double>(figure.x.categories.size()), *summary));
      byValue.emplace(summary->estimate.mean, series.model);
    }
    if (!byValue.empty()) figure.x.categories << shown.label;
    if (byValue.size() < 2) return {};
    return lowerIsBetter(column_.measure.metric) ? byValue.begin()->second : byValue.rbegin()->second;
  }

  QString sentenceFor(const std::vector<std::pair<QString, QStringList>>& wins, qsizetype categories) const {
    if (!incompleteStamp(document_, dataset_, {column_.group}).isEmpty() && results_.failures.empty())
      return "The answer comes when every model has its results.";
    if (categories == 0)
      return results_.lacksNewerMetrics() ? kPredatesMetrics
                                          : column_.label + " has no value for such groups.";
    if (wins.empty()) return "No model is ahead of another in any group.";
    if (wins.size() == 1 && wins.front().second.size() == categories && categories > 1)
      return results_.labelOf(wins.front().first) + " scores best in every group.";
    QStringList clauses;
    for (const auto& [model, phrases] : wins) {
      const QString groups = phrases == kQuarterPhrases.first(2)  ? "the less active half of the users"
                             : phrases == kQuarterPhrases.last(2) ? "the more active half"
                                                                  : joinWithAnd(phrases);
      clauses << results_.labelOf(model) + (clauses.isEmpty() ? " scores best for " : " for ") + groups;
    }
    return clauses.join("; ") + '.';
  }

  const Document& document_;
  const int dataset_;
  const DatasetResults& results_;
  const Column column_;
  std::vector<int> seeds_;
};

}  // namespace

Finding byUserActivity(const Document& document, int dataset) {
  const SubsetChart chart(document, dataset);
  const SubsetLimits limits = chart.limits();
  std::vector<ShownSubset> quarters;
  for (Index shortest = limits.shortestHistory; const Index longest : limits.longestHistory) {
    const auto quarter = static_cast<int>(quarters.size());
    const QString name = QString("Q%1").arg(quarter + 1);
    const QString range =
        shortest < longest ? formatCount(shortest) + "–" + formatCount(longest) : formatCount(longest);
    quarters.push_back({static_cast<Subset>(quarter), name + '\n' + range, kQuarterPhrases[quarter]});
    shortest = longest + 1;
  }
  const Study& study = document.study;
  const QString pairs = infoOf(study.task).pairs();
  return chart.drawn(
      {.name = "by-user-activity",
       .title = measureName(analysedMeasure(document)) + " by user activity",
       .x = {.title =
                 (infoOf(study.split).holdsOutUsers ? "New users by known " : "Users by training ") + pairs}},
      quarters,
      QString("The scored users are cut into quarters, with equal counts kept together%1.")
          .arg(study.repeats > 1 ? "; the ranges are the first repeat's" : ""));
}

Finding byItemPopularity(const Document& document, int dataset) {
  const SubsetChart chart(document, dataset);
  const Index head = chart.limits().leastHeadCount;
  std::vector<ShownSubset> subsets{
      {Subset::Head, QString("Head\n%1 or more").arg(formatCount(head)), "popular items"},
      {Subset::Tail, "Tail\n" + (head > 2 ? "1–" + formatCount(head - 1) : QString("1")), "the rarer ones"}};
  const Study& study = document.study;
  const bool ranks = infoOf(study.task).ranksItems;
  // Their bars would all be 0 by rule; groups.csv has them.
  const bool coldItemsMiss =
      ranks && (study.coldItems == ColdItems::Missed || infoOf(study.split).holdsOutUsers);
  if (!coldItemsMiss) subsets.push_back({Subset::Cold, "Cold\n0", "cold items"});
  QString explanation = "The head is the most popular items that hold half the training pairs.";
  if (ranks)
    explanation +=
        " The lists stay as they are, and only a group's test items count as hits, for the users who have "
        "any.";
  if (coldItemsMiss)
    explanation += " Cold items, which have no training data, score 0 for every model and are not drawn.";
  return chart.drawn({.name = "by-item-popularity",
                      .title = measureName(analysedMeasure(document)) + " by item popularity",
                      .x = {.title = "Test items by training " + infoOf(study.task).pairs()}},
                     subsets, explanation);
}

Explanations explainUserActivity(const Document& document) {
  return {
      {"Groups Q1 to Q4",
       QString("The users are cut into quarters by how many %1 the models know of them: Q1 has the fewest "
               "and Q4 the most. Compare the models within a group, since the groups differ in how hard "
               "they are.")
           .arg(infoOf(document.study.task).pairs())},
      explainErrorBars(document.study)};
}

Explanations explainItemPopularity(const Document& document) {
  return {{"Head and tail",
           "The head is the few popular items that make up half the training data, and the tail is the rest. "
           "Only a group's test items count in its bars."},
          {"Cold items", "Items without any training data. They are left out where no model can list them."},
          explainErrorBars(document.study)};
}

}  // namespace asnmf
