#include "core/report/stability/rank_figures.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"

namespace asnmf {
namespace {

QString sweepStamp(const RankSweep& sweep) {
  if (std::ssize(sweep.ranks) >= sweep.plannedRanks) return {};
  return QString("Partial: %1 of %2 ranks.").arg(sweep.ranks.size()).arg(sweep.plannedRanks);
}

QString sweepSubtitle(const Document& document, int dataset, const RankSweep& sweep) {
  const Study& study = document.study;
  const QString part =
      usesRate(study.split) ? QString("%1% training part").arg(sweep.request.rate) : QString("training part");
  return QString("%1, AS-NMF, within the %2, %3, seed %4")
      .arg(datasetLabel(document.results[dataset].facts), part,
           infoOf(study.split).phrase + QString(study.tune ? " split, tuned" : " split"),
           QString::number(sweep.request.seed));
}

Series sweptLine(const RankSweep& sweep, const QString& name, double SweptRank::*value,
                 Series::Stroke stroke = Series::Stroke::Solid) {
  Series line{.name = name,
              .kind = Series::Kind::Line,
              .colour = modelNamed(sweep.request.model).identity().colour,
              .stroke = stroke};
  for (const SweptRank& swept : sweep.ranks)
    line.points.push_back({.x = static_cast<double>(swept.rank), .y = swept.*value});
  return line;
}

std::vector<Series> validationSeries(const RankSweep& sweep) {
  Series scores =
      sweptLine(sweep, sweep.isOfLadder ? "AS-NMF" : QString("Mean of %1 restarts").arg(sweep.restarts),
                &SweptRank::score);
  Series best{
      .name = "Best", .kind = Series::Kind::Line, .stroke = Series::Stroke::Dotted, .showMarkers = false};
  for (std::size_t position = 0; Point & point : scores.points) {
    const double margin = sweep.ranks[position++].margin;
    best.points.push_back({.x = point.x, .y = sweep.best().score});
    if (margin == 0) continue;
    point.low = point.y - margin;
    point.high = point.y + margin;
  }
  return {scores, best};
}

}  // namespace

QString validationLabel(const Measure& measure) {
  return "Validation " + measureName(measure);
}

std::array<Figure, 3> rankSweepFigures(const Document& document, int dataset) {
  const Study& study = document.study;
  const RankSweep* sweep = document.results[dataset].rankSweep(document.study);
  std::array<Figure, 3> figures{
      Figure{
          .name = "sweep-validation",
          .title = "Validation " + infoOf(study.task).quality,
          .caption =
              "The scores are on validation data within the training part; no test data are used. A bar is "
              "the 95% interval, paired over users, of the difference from the best rank."},
      Figure{.name = "sweep-loss",
             .title = "Loss of an item",
             .caption = "More factors reconstruct any item better, seen or not, so the held-out loss seldom "
                        "rises; the gap between the lines shows overfitting.",
             .y = {.title = "Mean loss", .includeLow = 0}},
      Figure{.name = "sweep-agreement",
             .title = "Agreement of restarts",
             .caption = "The mean cosine between the item factors of independent restarts, after the best "
                        "one-to-one matching. At 1 every restart finds the same factors.",
             .y = {.title = "Mean cosine of matched factors", .includeLow = 0, .includeHigh = 1}}};
  if (sweep == nullptr) return figures;

  figures[0].y.title = validationLabel(sweep->measure);
  figures[1].caption.prepend(
      QString("The basis is fitted on %1% of the training part's items. ").arg(sweep->itemRate));
  figures[0].series = validationSeries(*sweep);
  figures[1].series = {sweptLine(*sweep, "Held-out items", &SweptRank::heldOutLoss),
                       sweptLine(*sweep, "Fitted items", &SweptRank::trainLoss, Series::Stroke::Dashed)};
  figures[2].series = {
      sweptLine(*sweep, QString("Pairs of %1 restarts").arg(sweep->restarts), &SweptRank::agreement)};
  for (Figure& figure : figures) {
    figure.x = {.title = "Rank r", .logarithmic = true};
    figure.subtitle = sweepSubtitle(document, dataset, *sweep);
    figure.stamp = sweepStamp(*sweep);
    figure.caption = figure.title + " by rank: " + figure.subtitle + ". " + figure.caption +
                     preprocessingNote(document.results[dataset].facts);
  }
  // Version 1.0 tuned w at each rank.
  const auto weightOf = [](const SweptRank& swept) { return swept.lossSettings["weight"].toDouble(); };
  if (std::ranges::adjacent_find(sweep->ranks, std::not_equal_to(), weightOf) != sweep->ranks.end())
    figures[1].stamp =
        (figures[1].stamp + " The weight w differs between ranks, so their losses cannot be compared.")
            .trimmed();
  return figures;
}

Table rankSweepTable(const Document& document, int dataset) {
  const RankSweep* sweep = document.results[dataset].rankSweep(document.study);
  if (sweep == nullptr) return {};
  Table table{
      .name = "table-rank-sweep",
      .title = "Rank sweep: " + sweepSubtitle(document, dataset, *sweep),
      .note = "±: 95% interval of the difference from the best." +
              preprocessingNote(document.results[dataset].facts),
      .columns = {"Rank", validationLabel(sweep->measure), "Fitted loss", "Held-out loss", "Agreement"}};
  table.stamp = sweepStamp(*sweep);
  for (const SweptRank& swept : sweep->ranks) {
    const QString score =
        QString::number(swept.score, 'f', 4) +
        (swept.rank == sweep->best().rank ? " (best)" : " ± " + QString::number(swept.margin, 'f', 4));
    table.rows.push_back({{QString::number(swept.rank), swept.rank},
                          {score, swept.score, swept.margin},
                          {formatNumber(swept.trainLoss), swept.trainLoss},
                          {formatNumber(swept.heldOutLoss), swept.heldOutLoss},
                          {QString::number(swept.agreement, 'f', 2), swept.agreement}});
  }
  return table;
}

QString rankSweepVerdict(const Document& document, int dataset) {
  const RankSweep* sweep = document.results[dataset].rankSweep(document.study);
  if (sweep == nullptr) return {};
  const SweptRank& best = sweep->best();
  const int smallest = sweep->suggested().rank;
  return QString("Of ranks %1 to %2, rank %3 has the best validation %4, %5.")
             .arg(sweep->ranks.front().rank)
             .arg(sweep->ranks.back().rank)
             .arg(best.rank)
             .arg(measureName(sweep->measure), formatNumber(best.score)) +
         (smallest == best.rank
              ? QString()
              : QString(" Rank %1 is the smallest that cannot be told from it.").arg(smallest));
}

double littleGain(const Measure& measure) {
  // Models differ far less in an error than in a ranking metric.
  return lowerIsBetter(measure.metric) ? 0.005 : 0.02;
}

RankAdvice adviceOn(const ValidationCurve& curve, int rank) {
  const auto& [request, measure, rungs, reach] = curve;
  if (reach == 0 && rungs.back().rank <= rank) return {};
  // Between two rungs nothing is measured, so the sentence names the one below.
  const Rung& present =
      *(std::ranges::upper_bound(rungs.begin() + 1, rungs.end(), rank, {}, &Rung::rank) - 1);
  const Rung& best = bestRung(rungs, measure);
  const Rung& enough = lowestLikeBest(rungs, measure, littleGain(measure));
  const auto gains = [&present](const Rung& rung, Metric metric, double share) {
    return isBetter(metric, rung.score, present.score) &&
           std::abs(rung.score - present.score) > share * present.score;
  };
  const bool isSure = std::abs(best.score - present.score) > present.margin;
  if (isSure && gains(enough, measure.metric, littleGain(measure))) {
    const double percent = 100 * std::abs(enough.score / present.score - 1);
    const QString amount = present.score > 0 ? QString(" %1%").arg(percent, 0, 'f', percent < 2 ? 1 : 0) : "";
    return {QString("In validation, AS-NMF%1%2 from rank %3 %4 %5%6.")
                .arg(lowerIsBetter(measure.metric) ? "'s error falls" : " gains", amount,
                     formatCount(present.rank), enough.rank < present.rank ? "down to" : "to",
                     formatCount(enough.rank),
                     &enough != &rungs.back() ? ""
                     : reach == 0             ? ", the highest so far"
                                              : ", the highest tried"),
            enough.rank};
  }
  if (reach == 0) return {};
  const int lowest = std::min(present.rank, enough.rank);
  return {
      QString(lowest == rungs.back().rank ? "In validation, AS-NMF does best at rank %1, the highest tried."
              : !isSure && gains(best, measure.metric, 2 * littleGain(measure))
                  ? "In validation, AS-NMF has no sure gain above rank %1."
              : lowerIsBetter(measure.metric) ? "In validation, AS-NMF's error falls little above rank %1."
                                              : "In validation, AS-NMF gains little above rank %1.")
          .arg(formatCount(lowest))};
}

}  // namespace asnmf
