#include "core/report/stability/rank_figures.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/stability/rank_sweep.h"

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
  Series scores = sweptLine(sweep, QString("Mean of %1 restarts").arg(sweep.restarts), &SweptRank::score);
  Series best{
      .name = "Best", .kind = Series::Kind::Line, .stroke = Series::Stroke::Dotted, .showMarkers = false};
  for (std::size_t position = 0; Point & point : scores.points) {
    const double margin = sweep.ranks[position++].margin;
    best.points.push_back({.x = point.x, .y = bestRank(sweep).score});
    if (margin == 0) continue;
    point.low = point.y - margin;
    point.high = point.y + margin;
  }
  return {scores, best};
}

}  // namespace

std::array<Figure, 3> rankSweepFigures(const Document& document, int dataset) {
  const Study& study = document.study;
  const RankSweep* sweep = document.results[dataset].rankSweep(document.study);
  std::array<Figure, 3> figures{
      Figure{.name = "sweep-validation",
             .title = "Validation " + infoOf(study.task).quality,
             .caption =
                 "A tenth of the training part is held out and scored; no test data are used. A bar is "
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

  figures[0].y.title =
      infoOf(study.task).ranksItems ? measureLabel(sweep->measure) : metricLabel(sweep->measure);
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
  Table table{.name = "table-rank-sweep",
              .title = "Rank sweep: " + sweepSubtitle(document, dataset, *sweep),
              .note = "±: 95% interval of the difference from the best." +
                      preprocessingNote(document.results[dataset].facts),
              .columns = {"Rank", "Validation " + metricLabel(sweep->measure), "Fitted loss", "Held-out loss",
                          "Agreement"}};
  table.stamp = sweepStamp(*sweep);
  for (const SweptRank& swept : sweep->ranks) {
    const QString score =
        QString::number(swept.score, 'f', 4) +
        (swept.rank == bestRank(*sweep).rank ? " (best)" : " ± " + QString::number(swept.margin, 'f', 4));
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
  const SweptRank& best = bestRank(*sweep);
  const int smallest = smallestRankLikeBest(*sweep).rank;
  return QString("Of ranks %1 to %2, rank %3 has the best validation %4, %5.")
             .arg(sweep->ranks.front().rank)
             .arg(sweep->ranks.back().rank)
             .arg(best.rank)
             .arg(metricLabel(sweep->measure), formatNumber(best.score)) +
         (smallest == best.rank
              ? QString()
              : QString(" Rank %1 is the smallest that cannot be told from it.").arg(smallest));
}

}  // namespace asnmf
