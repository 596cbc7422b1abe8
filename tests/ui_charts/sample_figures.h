#pragma once

#include <cmath>

#include "core/figures/figure.h"

// Made-up figures of the shapes that the program draws.
namespace asnmf::test {

inline const QStringList kHostileNames = {"<b>x", "a_b & 50%", "=1+1", "%1", "k<n \"q\""};

inline Figure barFigure(const QStringList& names = {"AS-NMF", "WMF", "BPR", "SISA", "Popular"}) {
  const QStringList colours = {"#0072B2", "#E69F00", "#009E73", "#CC79A7", "#999999"};
  Figure figure{.name = "accuracy-by-rate",
                .title = "Accuracy by training rate",
                .subtitle = "Made-up data, random split, rank 64, mean and 95% interval of 3 repeats",
                .caption = "Bars use the left axis and the line uses the right one.",
                .x = {.title = "Training rate", .categories = {"60%", "70%", "80%", "90%"}},
                .y = {.title = "Sampled HR@10"},
                .rightY = {.title = "Bound (Theorem 6)", .logarithmic = true}};
  for (int model = 0; model < names.size(); ++model) {
    Series bars{.name = names[model], .colour = colours[model % colours.size()]};
    for (int rate = 0; rate < 4; ++rate) {
      const double y = 0.8 - 0.014 * (model % 5) * (model % 5) + 0.02 * rate;
      bars.points.push_back({.x = 1.0 * rate, .y = y, .low = y - 0.02, .high = y + 0.02});
    }
    figure.series.push_back(bars);
  }
  figure.series.push_back({.name = "Bound of AS-NMF",
                           .kind = Series::Kind::Line,
                           .onRightAxis = true,
                           .showValues = true,
                           .points = {{0, 2.75e7}, {1, 3.6e7}, {2, 4.4e7}, {3, 5.2e7}}});
  return figure;
}

inline Figure whatIfFigure() {
  Figure figure = barFigure();
  figure.stamp = "What-if: R = 120 and ‖U‖ = 8 are set by hand, not measured";
  figure.rightY.includeLow = 1e4;
  figure.rightY.includeHigh = 1e11;
  Series measured = figure.series.back();
  measured.name = "With measured values";
  measured.stroke = Series::Stroke::Faint;
  measured.showValues = false;
  for (Point& point : figure.series.back().points) point.y *= 30;
  figure.series.push_back(measured);
  return figure;
}

inline Figure lineFigure() {
  Figure figure{.name = "lines",
                .title = "Losses and bounds by rank",
                .x = {.title = "Rank r", .logarithmic = true},
                .y = {.title = "Loss of one item", .logarithmic = true}};
  const QStringList colours = {"#0072B2", "#E69F00", "#009E73", "#D55E00"};
  for (int line = 0; line < colours.size(); ++line) {
    Series series{.name = QString("Quantity β%1").arg(line),
                  .kind = Series::Kind::Line,
                  .colour = colours[line],
                  .stroke = static_cast<Series::Stroke>(line % 3),
                  .showValues = true};
    for (int rank = 2; rank <= 256; rank *= 2) {
      series.points.push_back(
          {1.0 * rank, 16 * std::pow(8, line * line / 2.0) * std::pow(rank, 0.3 * line - 0.2)});
    }
    figure.series.push_back(series);
  }
  return figure;
}

inline Figure heatMapFigure(int rows = 8, int columns = 6) {
  HeatMap map{.rowLabels = {}, .columnLabels = {}, .valueTitle = "Weight", .values = {}};
  for (int row = 0; row < rows; ++row)
    map.rowLabels << QString("The Rather Long Title, Part %1 (1995)").arg(row);
  for (int column = 0; column < columns; ++column) map.columnLabels << QString::number(column + 1);
  for (int cell = 0; cell < rows * columns; ++cell) map.values.push_back(std::pow(std::sin(cell * 0.7), 4));
  return {.name = "factors", .title = "Items by factor", .x = {.title = "Factor"}, .heatMap = map};
}

}  // namespace asnmf::test
