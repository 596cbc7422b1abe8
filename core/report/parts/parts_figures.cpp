#include "core/report/parts/parts_figures.h"

#include "core/figures/figure_data.h"
#include "core/report/common/ranked_column.h"
#include "core/report/parts/parts_findings.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/stability_figures.h"

namespace asnmf {
namespace {

constexpr const char* kPartsColour = "#D55E00";  // AS-NMF's.

void addLossLines(Figure& figure, const Document& document, const PartsResults& results) {
  const WhatIf& whatIf = document.view.whatIf;
  BoundPoints bounds;
  std::vector<Point> certified;
  for (const int rate : document.study.allRates()) {
    bounds.push_back(boundInputsOf(results, rate));
    if (bounds.back())
      certified.push_back(
          {bounds.size() - 1.0, results.labelScores.at(rate).front()->bound->certificate.at(whatIf.delta)});
  }
  if (certified.empty()) return;
  figure.series.push_back(certificateSeries(certified, whatIf.delta, kPartsColour));
  figure.caption +=
      QString(
          " The certificate bounds AS-NMF's expected squared loss on a new sample, capped at R², with %1 "
          "confidence at each point. It comes from the first repeat's test samples.")
          .arg(confidencePercent(whatIf.delta));
  addBoundLine(figure, LineKind::BoundAndCertificate, whatIf, bounds, "a sample");
  figure.stamp = (whatIfStamp(document, 0) + ' ' + figure.stamp).trimmed();
}

}  // namespace

std::optional<DatasetResults::MeasuredInputs> boundInputsOf(const PartsResults& results, int rate) {
  const auto found = results.labelScores.find(rate);
  if (found == results.labelScores.end() || found->second.empty()) return std::nullopt;
  const LabelScores& first = *found->second.front();
  if (!first.bound) return std::nullopt;
  return DatasetResults::MeasuredInputs{first.bound->inputs, first.rank};
}

Figure surveyFigure(const Document& document) {
  using Kind = Series::Kind;
  using Stroke = Series::Stroke;
  const PartsResults results(document.study, document.results.front());
  if (!results.survey || results.survey->ranks.empty()) return {};
  const RankSurvey& survey = results.survey->ranks;
  Series each{.name = "Each part", .kind = Kind::Scatter, .stroke = Stroke::Faint};
  Series least{.name = "Least stability", .kind = Kind::Line, .colour = "#0072B2", .showMarkers = false};
  Series mean{.name = "Mean stability", .kind = Kind::Line, .colour = kPartsColour};
  Series accuracy{.name = "Validation accuracy", .kind = Kind::Line, .colour = "#009E73"};
  Series noise{.name = "No gain over noise", .kind = Kind::Scatter};
  double lowest = 0;
  for (const SurveyedRank& surveyed : survey) {
    const double x = surveyed.rank;
    for (const double stability : surveyed.stabilities) each.points.push_back({x, stability});
    least.points.push_back({x, surveyed.leastStability()});
    mean.points.push_back({x, surveyed.meanStability()});
    if (surveyed.accuracy) accuracy.points.push_back({x, *surveyed.accuracy});
    if (!surveyed.beatsNoise) noise.points.push_back(mean.points.back());
    lowest = std::min(lowest, surveyed.leastStability());
  }
  Figure figure{
      .name = "rank",
      .title = "Stability by rank",
      .subtitle = partsConditions(document),
      .stamp = results.survey->isComplete ? "" : "The survey is not finished.",
      .caption =
          "A part's stability is its mean silhouette over fits to resampled data. The dotted lines are what "
          "the mean and the least stability of a stable rank must reach.",
      .x = {.title = "Rank", .wholeNumbers = true},
      .y = {.title = "Stability", .includeLow = 0, .includeHigh = 1}};
  const auto addGuide = [&](const QString& name, const QString& colour, Point from, Point to) {
    const bool isLevel = from.y == to.y;
    figure.series.push_back({.name = name,
                             .kind = Kind::Line,
                             .colour = colour,
                             .stroke = isLevel ? Stroke::Dotted : Stroke::Dashed,
                             .showMarkers = false,
                             .inLegend = !isLevel,
                             .points = {from, to}});
  };
  const double first = survey.front().rank;
  const double last = survey.back().rank;
  addGuide("Mean needed", mean.colour, {first, kStableMean}, {last, kStableMean});
  addGuide("Least needed", least.colour, {first, kStableLeast}, {last, kStableLeast});
  figure.series.insert(figure.series.end(), {each, least, mean});
  if (!noise.points.empty()) figure.series.push_back(noise);
  if (!accuracy.points.empty()) {
    figure.series.push_back(accuracy);
    figure.y.title = "Stability, or accuracy";
    figure.caption += " Validation accuracy is the share of the samples that the others label rightly.";
  }
  if (results.survey->isComplete && (!accuracy.points.empty() || stableRank(survey))) {
    const double chosen = chosenRank(survey);
    addGuide(QString("Chosen: rank %1").arg(chosen), {}, {chosen, lowest}, {chosen, 1});
  }
  return figure;
}

Figure labelsFigure(const Document& document) {
  const Study& study = document.study;
  const PartsResults results(study, document.results.front());
  Figure figure{
      .name = "accuracy-by-rate",
      .title = "Accuracy by training rate",
      .subtitle =
          QString("%1, %2, %3").arg(partsConditions(document), rankPhrase(study), repeatsPhrase(study)),
      .stamp = results.lacksLabelScores ? "Some results are still missing." : "",
      .caption =
          "A test sample takes the label of the nearest training sample: after both are rebuilt from the "
          "parts, after PCA with as many components, or by their raw features. Intervals are cut at 0 and 1.",
      .x = {.title = "Training rate"},
      .y = {.title = "Accuracy", .includeHigh = 1}};
  for (const int rate : study.allRates()) figure.x.categories << QString("%1%").arg(rate);
  const auto addBars = [&](const QString& name, const QString& colour, double LabelScores::*model) {
    Series bars{.name = name, .colour = colour};
    for (double x = 0; const int rate : study.allRates()) {
      if (const auto estimate = accuracyAt(results, rate, model))
        bars.points.push_back(estimatePoint(x, {.estimate = *estimate, .isShare = true}));
      ++x;
    }
    figure.series.push_back(bars);
  };
  addBars("AS-NMF", kPartsColour, &LabelScores::asNmf);
  addBars("PCA", "#0072B2", &LabelScores::pca);
  addBars("Raw features", "#999999", &LabelScores::raw);
  addLossLines(figure, document, results);
  return withLabelledLines(figure);
}

std::vector<Figure> partsFigures(const Document& document) {
  std::vector<Figure> figures;
  for (const auto build : {partsFigure, sumFigure, weightsFigure, surveyFigure, labelsFigure}) {
    if (Figure figure = build(document); hasData(figure)) figures.push_back(std::move(figure));
  }
  return figures;
}

}  // namespace asnmf
