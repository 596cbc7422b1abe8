#include "core/report/compare/ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base/text.h"
#include "core/report/common/ranked_column.h"

namespace asnmf {
namespace {

constexpr double kSmallLeadPercent = 3;
constexpr int kMostNamedTies = 3;

Column rankedColumn(const Document& document) {
  return {{}, document.shownGroup(), rankedMeasure(document)};
}

// 0.3%, 2%, 51%. A shortfall never rounds up to the whole.
QString shortPercent(double percent) {
  const double size = std::abs(percent);
  return formatNumber(size, size < 9.5 ? 1 : size < 99.5 ? 2 : 3) + '%';
}

bool isTie(const RankedColumn& ranked, const QString& model) {
  const QString& best = ranked.ranking().front();
  return ranked.summaryOf(model)->estimate.mean == ranked.summaryOf(best)->estimate.mean ||
         (ranked.test(best, model) && !ranked.differ(best, model));
}

QStringList tiesWithBest(const RankedColumn& ranked) {
  QStringList ties = ranked.ranking().mid(1);
  ties.removeIf([&](const QString& model) { return !isTie(ranked, model); });
  return ties;
}

QString distanceFromBest(const RankedColumn& ranked, const QString& model, Metric metric) {
  if (ranked.ranking().size() < 2 || !ranked.ranking().contains(model)) return {};
  if (model == ranked.ranking().front()) return tiesWithBest(ranked).isEmpty() ? "best" : "tie";
  const double gain = ranked.gain(model, ranked.ranking().front()).value_or(0);
  const QString distance = gain == 0 ? QString() : (lowerIsBetter(metric) ? "+" : "−") + shortPercent(gain);
  return isTie(ranked, model) ? ("tie " + distance).trimmed() : distance;
}

// The paired tests come a little after the last fit, and may turn a lead into a tie.
bool awaitsTests(const Document& document, int dataset) {
  return !document.results[dataset].tests.contains(document.shownGroup());
}

// Empty where Popular is no yardstick, or the headline has named it.
QString worthAgainstPopular(const RankedColumn& ranked, Metric metric) {
  const std::optional<double> gain = ranked.gain(ranked.ranking().front(), kPopularModel);
  if (!gain || !infoOf(metric).isAccuracy() || ranked.ranking().indexOf(kPopularModel) < 2 ||
      isTie(ranked, kPopularModel))
    return {};
  if (lowerIsBetter(metric))
    return "The best error is " + shortPercent(*gain) +
           " below that of Popular, which predicts each item's average.";
  return QString("The best score is %1 that of listing the popular items.")
      .arg(*gain < 50 ? shortPercent(*gain) + " above" : formatNumber(1 + *gain / 100, 2) + " times");
}

// Empty until every model has a value that is up to date.
Outcome leaderSoFar(const RankedColumn& ranked, Metric metric) {
  const auto isFresh = [&](const QString& model) {
    return ranked.summaryOf(model) != nullptr && !ranked.summaryOf(model)->stale;
  };
  if (ranked.models().size() < 2 || !std::ranges::all_of(ranked.models(), isFresh)) return {};
  const auto isAhead = [&](const QString& first, const QString& second) {
    return isBetter(metric, ranked.summaryOf(first)->estimate.mean, ranked.summaryOf(second)->estimate.mean);
  };
  return {modelLabel(std::ranges::min(ranked.models(), isAhead)) + " leads so far", {}};
}

// Moving the training rate changes the test part too, which often outweighs the change in training.
QString rateCaveat(const Document& document) {
  const Study& study = document.study;
  const int usualRate = Study().chartRate;
  if (study.chartRate == usualRate || !usesRate(study.split) ||
      !study.computes({Protocol::FullShared, Metric::HitRate, shownK(document)}) ||
      rankedMeasure(document).protocol != Protocol::Full)
    return {};
  return QString("%1 items to hit, so %2.")
      .arg(study.chartRate < usualRate ? "Less training leaves more test" : "More training leaves fewer test",
           study.allRates().size() > 1 ? "compare rates only in the left chart"
                                       : "scores at other rates do not compare");
}

}  // namespace

Figure rankingFigure(const Document& document, int dataset) {
  const Column column = rankedColumn(document);
  const Metric metric = column.measure.metric;
  const auto shown = ShownResults::of(document, dataset, {column});
  const RankedColumn ranked(document, dataset, column, shown.models);
  DotPlot list{.rows = {}, .isRanking = true};
  for (const QString& model : shown.models) {
    const Summary* summary = ranked.summaryOf(model);
    list.rows.push_back(
        {.label = shown.labelOf(model),
         .model = model,
         .colour = document.colourOf(model),
         .point = summary != nullptr ? estimatePoint(0, *summary)
                                     : Point{.y = std::numeric_limits<double>::quiet_NaN()},
         .note = awaitsTests(document, dataset) ? QString() : distanceFromBest(ranked, model, metric),
         .value = ranked.cellOf(model, ranked.decimalsFor(3)).text.section(" ±", 0, 0)});
  }
  std::ranges::stable_sort(list.rows, [metric](const DotPlot::Row& first, const DotPlot::Row& second) {
    return !std::isnan(first.point.y) &&
           (std::isnan(second.point.y) || isBetter(metric, first.point.y, second.point.y));
  });
  Figure figure{.name = "ranking",
                .title = "Models by " + measureName(column.measure),
                .x = {.title = measureLabel(column.measure)},
                .dotPlot = std::move(list)};
  shown.describe(figure, shown.repeats(false),
                 protocolSentence(column.measure.protocol, document.study.seenInSplit()) +
                     " A percentage is the distance from the best model. A tie does not differ from it (" +
                     testPhrase() + ").");
  return figure;
}

Outcome outcomeOf(const Document& document, int dataset) {
  const Column column = rankedColumn(document);
  const MetricInfo& metric = infoOf(column.measure.metric);
  const RankedColumn ranked(document, dataset, column, document.shownModels(dataset));
  const QStringList& ranking = ranked.ranking();
  if (ranking.isEmpty()) return leaderSoFar(ranked, metric.value);
  const QString best = modelLabel(ranking.front());
  if (ranking.size() == 1)
    return {best + " is the only model with a score", "Add a model to compare it with."};

  if (awaitsTests(document, dataset))
    return {best + " has the best mean", "Whether its lead could be luck is not tested yet."};

  QStringList ties = tiesWithBest(ranked);
  std::ranges::transform(ties, ties.begin(), modelLabel);
  Outcome outcome;
  if (!ties.isEmpty()) {
    outcome.headline = ties.size() < kMostNamedTies
                           ? joinWithAnd(QStringList{best} + ties) + " tie for first place"
                           : QString("%1 and %2 others tie for first place").arg(best).arg(ties.size());
    outcome.detail = "What separates them could be luck.";
  } else {
    const double behind = std::abs(ranked.gain(ranking[1], ranking.front()).value_or(0));
    const QString verb = !metric.isAccuracy() ? "leads in " + metricLabel(column.measure)
                         : metric.hasK()      ? QString("ranks best")
                                              : QString("predicts best");
    outcome.headline =
        QString("%1 %2, with %3 %4 behind").arg(best, verb, modelLabel(ranking[1]), shortPercent(behind));
    outcome.detail = !ranked.test(ranking.front(), ranking[1]) ? "The lead is not tested for luck."
                     : behind < kSmallLeadPercent              ? "The lead is small but significant."
                                                               : "The lead is significant.";
  }
  const Index items = document.results[dataset].facts.items;
  const QString fewItems =
      metric.hasK() && items <= column.measure.k
          ? QString("A list has room for all %1, so only their order counts.").arg(formatCount(items, "item"))
          : QString();
  outcome.detail =
      QStringList{outcome.detail, worthAgainstPopular(ranked, metric.value), rateCaveat(document), fewItems}
          .join(' ')
          .simplified();
  return outcome;
}

}  // namespace asnmf
