#pragma once

#include <cmath>

#include "core/figures/figure.h"

// Made-up figures that compare as many models as a paper's table holds.
namespace asnmf::test {

inline const QStringList kModelNames = {"AS-NMF",   "WMF",     "BPR",     "SISA",     "EASE (sparse)",
                                        "Item-kNN", "RP3β",    "Popular", "LightGCN", "AS-NMF no graph",
                                        "SASRec",   "Mult-VAE"};
inline const QStringList kModelColours = {"#0072B2", "#E69F00", "#009E73", "#D55E00", "#332288", "#56B4E9",
                                          "#882255", "#999999", "#CC79A7", "#F0E442", "#117733", "#44AA99"};

inline Point scoreAt(double x, int model, int step) {
  const double y = 0.31 - 0.011 * model + 0.05 * std::sin(0.6 * step + 0.15 * model);
  return {.x = x, .y = y, .low = y - 0.008, .high = y + 0.008};
}

inline Figure ofModels(const QString& name, int models, Series::Kind kind, const Axis& x) {
  Figure figure{.name = name,
                .title = "NDCG@10 of each model",
                .subtitle = "Made-up data, mean and 95% interval of 3 repeats",
                .x = x,
                .y = {.title = "NDCG@10"}};
  for (int model = 0; model < models; ++model) {
    figure.series.push_back({.name = kModelNames[model],
                             .kind = kind,
                             .colour = kModelColours[model],
                             .model = kModelNames[model]});
  }
  return figure;
}

inline Figure groupsFigure(int models) {
  const QStringList groups = {"Q1\n5–17", "Q2\n18–39", "Q3\n40–96", "Q4\n97–1,235"};
  Figure figure =
      ofModels("groups", models, Series::Kind::Bars, {.title = "Training items", .categories = groups});
  for (int model = 0; model < models; ++model) {
    for (int group = 0; group < groups.size(); ++group)
      figure.series[model].points.push_back(scoreAt(group, model, group));
  }
  return figure;
}

// The last three models do not depend on the setting.
inline Figure sweepFigure(int models, const Axis& x, const std::vector<double>& values) {
  Figure figure = ofModels("sweep", models, Series::Kind::Line, x);
  for (int model = 0; model < models; ++model) {
    Series& line = figure.series[model];
    if (model >= models - 3) {
      line.stroke = Series::Stroke::Dashed;
      line.showMarkers = false;
      line.points = {{values.front(), 0.33 - 0.013 * model}, {values.back(), 0.33 - 0.013 * model}};
      continue;
    }
    for (int step = 0; const double value : values) line.points.push_back(scoreAt(value, model, step++));
  }
  return figure;
}

inline Figure timeFigure(int models) {
  const std::vector<double> seconds = {2.1, 1.9, 6, 2.4, 0.8, 0.2, 0.22, 0.002, 340, 1.7, 610, 95};
  const std::vector<double> scores = {0.449, 0.447, 0.39, 0.41,  0.452, 0.40,
                                      0.405, 0.22,  0.44, 0.441, 0.43,  0.425};
  Figure figure =
      ofModels("time", models, Series::Kind::Scatter, {.title = "Training time (s)", .logarithmic = true});
  for (int model = 0; model < models; ++model)
    figure.series[model].points = {
        {seconds[model], scores[model], scores[model] - 0.006, scores[model] + 0.006}};
  return figure;
}

inline Figure differencesFigure(int models) {
  Figure figure = ofModels("differences", 0, {}, {.title = "NDCG@10 of AS-NMF minus that of the model"});
  figure.y = {};
  DotPlot plot{.rows = {}, .filledMeans = "Significant", .hollowMeans = "Not significant"};
  for (int model = 1; model < models; ++model) {
    const double y = 0.004 * model - 0.011;
    plot.rows.push_back({kModelNames[model],
                         kModelNames[model],
                         kModelColours[model],
                         {0, y, y - 0.005, y + 0.005},
                         std::abs(y) > 0.005,
                         std::abs(y) > 0.005 ? "p < 0.001" : "p = 0.31"});
  }
  figure.dotPlot = plot;
  return figure;
}

inline std::vector<Figure> manyModelFigures(int models) {
  return {
      groupsFigure(models),
      differencesFigure(models),
      timeFigure(models),
      sweepFigure(models, {.title = "λ", .logarithmic = true}, {0.003, 0.01, 0.03, 0.1, 0.3, 1}),
      sweepFigure(models, {.title = "Rank", .wholeNumbers = true}, {8, 16, 32, 64, 128}),
      sweepFigure(models, {.title = "Start", .categories = {"anchored", "audiences", "random"}}, {0, 1, 2})};
}

}  // namespace asnmf::test
