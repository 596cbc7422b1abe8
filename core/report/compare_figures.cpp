#include "core/report/compare_figures.h"

#include "core/report/bound_line.h"
#include "core/report/churn_lines.h"
#include "core/report/compare_text.h"

namespace asnmf {
namespace {

// One group of bars.
struct Category {
  QString label;
  Group group;
  Measure measure;
};

Series barsOf(const Document& document, int dataset, const QString& model,
              const std::vector<Category>& categories) {
  Series bars{.name = modelLabel(model), .colour = modelColour(document.study, model)};
  int fewestRepeats = document.study.repeats;
  for (double position = 0; const Category& category : categories) {
    if (const auto summary =
            document.results[dataset].summary(document.study, model, category.group, category.measure)) {
      const auto& [mean, margin, repeats] = summary->estimate;
      bars.points.push_back({.x = position, .y = mean, .stale = summary->stale});
      if (margin)
        std::tie(bars.points.back().low, bars.points.back().high) = std::pair(mean - *margin, mean + *margin);
      fewestRepeats = std::min(fewestRepeats, repeats);
    }
    ++position;
  }
  if (findModel(model) == nullptr && fewestRepeats < document.study.repeats) {
    bars.name += fewestRepeats == 1 ? QString(" (one run)") : QString(" (%1 repeats)").arg(fewestRepeats);
  }
  return bars;
}

Figure completed(Figure figure, const Document& document, int dataset,
                 const std::vector<Category>& categories) {
  const Study& study = document.study;
  std::vector<Group> groups;
  std::vector<int> ks;
  for (const Category& category : categories) {
    figure.x.categories.append(category.label);
    groups.push_back(category.group);
    ks.push_back(category.measure.k);
  }
  for (const QString& model : study.allModelNames(dataset)) {
    figure.series.push_back(barsOf(document, dataset, model, categories));
  }
  figure.subtitle = QString("%1, rank %2, %3, %4")
                        .arg(datasetLabel(document.results[dataset].facts), QString::number(study.chartRank),
                             splitPhrase(study), repeatsPhrase(study));
  figure.caption =
      QString("%1: %2. %3")
          .arg(figure.title, figure.subtitle, protocolSentence(categories.front().measure.protocol)) +
      figure.caption;
  const bool oneGroup = groups.front() == groups.back();
  figure.stamp = incompleteStamp(document, dataset, oneGroup ? std::vector{groups.front()} : groups);
  if (isPaperLine(document.view.line)) addBoundLine(figure, document, dataset, groups);
  if (isChurnLine(document.view.line)) addChurnLines(figure, document, dataset, groups, ks);
  return figure;
}

Figure againstRate(const Document& document, int dataset, const Measure& measure, const QString& name) {
  const Study& study = document.study;
  std::vector<Category> categories;
  for (const Group& group : rateGroups(study))
    categories.push_back({rateLabel(study, group.rate), group, measure});
  const bool isAccuracy = isPaperAccuracy(measure);
  const QString quantity = isAccuracy ? "Accuracy" : metricLabel(measure);
  return completed(
      {.name = name,
       .title = quantity + (usesRate(study.split) ? " by training rate" : ""),
       .caption = isAccuracy ? " The paper does not define its accuracy; sampled HR@10 is our reading." : "",
       .x = {.title = usesRate(study.split) ? "Training rate" : "Split"},
       .y = {.title = isAccuracy ? "Accuracy (sampled HR@10)" : measureLabel(measure)}},
      document, dataset, categories);
}

}  // namespace

Figure rateFigure(const Document& document, int dataset) {
  const Measure measure = rateMeasure(document);
  const QString quantity = document.study.task == Task::Ranking ? "accuracy" : nameOf(measure.metric);
  return againstRate(document, dataset, measure, quantity + "-by-rate");
}

Figure kFigure(const Document& document, int dataset) {
  const Study& study = document.study;
  const std::vector<Measure> measures = kMeasures(document);
  if (study.task == Task::Ratings) {
    return againstRate(document, dataset, measures.front(), nameOf(measures.front().metric) + "-by-rate");
  }
  std::vector<Category> categories;
  categories.reserve(measures.size());
  for (const Measure& measure : measures)
    categories.push_back({QString::number(measure.k), document.shownGroup(), measure});
  Figure figure = completed(
      {.name = "ndcg-by-k",
       .title = usesRate(study.split) ? QString("NDCG@K at %1% training").arg(study.chartRate) : "NDCG@K",
       .x = {.title = "List length K"},
       .y = {.title = "NDCG@K, " + labelOf(measures.front().protocol)}},
      document, dataset, categories);
  if (isPaperLine(document.view.line) && figure.rightY.logarithmic)
    figure.caption += " It holds no K, so it is level.";
  return figure;
}

}  // namespace asnmf
