#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "core/base/text.h"
#include "core/report/data/dataset_summary.h"

namespace asnmf {
namespace {

// A slate that no built-in model has.
constexpr auto kDatasetColour = "#64748B";

using CountBars = std::vector<std::pair<QString, std::int64_t>>;

void addCountBars(Figure& figure, const CountBars& bars) {
  Series series{.name = figure.y.title, .colour = kDatasetColour, .inLegend = false};
  for (const auto& [label, count] : bars) {
    series.points.push_back({static_cast<double>(figure.x.categories.size()), static_cast<double>(count)});
    figure.x.categories << label;
  }
  figure.series.push_back(std::move(series));
}

// Empty when there are too many values for a bar each.
CountBars barsByValue(const std::vector<float>& values) {
  constexpr std::size_t kMostBars = 21;
  std::map<float, std::int64_t> counts;
  for (const float value : values) {
    ++counts[value];
    if (counts.size() > kMostBars) return {};
  }
  CountBars bars;
  for (const auto& [value, count] : counts) bars.emplace_back(QString::number(value, 'g', 7), count);
  return bars;
}

// Round intervals over the middle 98%, so that a few huge quantities do not squeeze the rest into one bar.
CountBars barsByInterval(std::vector<float> values) {
  const auto percentile = [&](int percent) {
    const auto place = values.begin() + (std::ssize(values) - 1) * percent / 100;
    std::nth_element(values.begin(), place, values.end());
    return static_cast<double>(*place);
  };
  const double low = percentile(1);
  const double high = percentile(99);
  const double least = (high > low ? high - low : std::max(1.0, std::abs(low))) / 12;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  const double first = std::floor(low / step);
  const int intervals = static_cast<int>(std::floor(high / step) - first) + 1;
  // Edges are floats, as the values are, so that a value of 0.7 lies in the interval that starts at 0.7.
  std::vector<float> edges;
  constexpr double kLargest = std::numeric_limits<float>::max();
  for (int edge = 0; edge <= intervals; ++edge)
    edges.push_back(static_cast<float>(std::clamp((first + edge) * step, -kLargest, kLargest)));
  std::vector<std::int64_t> counts(edges.size() + 1);
  for (const float value : values) ++counts[std::ranges::upper_bound(edges, value) - edges.begin()];

  const auto label = [&](int edge) { return QString::number(edges[edge], 'g', 7); };
  CountBars bars;
  if (counts.front() > 0) bars.emplace_back("< " + label(0), counts.front());
  for (int edge = 0; edge < intervals; ++edge)
    bars.emplace_back(QString("[%1, %2)").arg(label(edge), label(edge + 1)), counts[edge + 1]);
  if (counts.back() > 0) bars.emplace_back("≥ " + label(intervals), counts.back());
  return bars;
}

Figure valuesFigure(const Dataset& dataset) {
  Figure figure{.name = "values",
                .title = "Values",
                .subtitle = dataset.name,
                .caption = "The number of user–item pairs with each value, after merging repeats.",
                .x = {"Value"},
                .y = {"Pairs"}};
  if (!dataset.hasValues) return figure;
  const CountBars bars = barsByValue(dataset.pairs.values);
  addCountBars(figure, bars.empty() ? barsByInterval(dataset.pairs.values) : bars);
  return figure;
}

Figure activityFigure(const Dataset& dataset) {
  Figure figure{.name = "user-activity",
                .title = "User activity",
                .subtitle = dataset.name,
                .caption = "Users by their number of interactions, in ranges that double.",
                .x = {"Interactions of a user"},
                .y = {"Users"}};
  std::map<int, std::int64_t> counts;
  for (const Index count : userActivity(dataset)) ++counts[std::bit_width(static_cast<std::uint32_t>(count))];
  CountBars bars;
  for (int bits = counts.begin()->first; bits <= counts.rbegin()->first; ++bits) {
    const std::int64_t end = std::int64_t{1} << bits;
    bars.emplace_back(bits <= 1 ? formatCount(bits) : formatCount(end / 2) + "–" + formatCount(end - 1),
                      counts[bits]);
  }
  addCountBars(figure, bars);
  return figure;
}

Figure popularityFigure(const Dataset& dataset) {
  Figure figure{.name = "item-popularity",
                .title = "Item popularity",
                .subtitle = dataset.name,
                .caption = "The interactions of each item that has any, from the most popular to the least.",
                .x = {"Rank of the item"},
                .y = {.title = "Interactions", .logarithmic = true}};
  std::vector<Index> counts(dataset.items.size());
  for (std::int64_t entry = 0; entry < dataset.pairs.entries(); ++entry)
    counts[dataset.pairs.indices[entry]] += dataset.isInteraction[entry];
  std::erase(counts, 0);
  std::ranges::sort(counts, std::greater());
  Series line{.name = "Interactions",
              .kind = Series::Kind::Line,
              .colour = kDatasetColour,
              .showMarkers = counts.size() <= 30,
              .inLegend = false};
  // The steps widen with the rank, where the curve flattens.
  for (std::size_t rank = 1; rank <= counts.size();
       rank = std::max(rank + 1, std::min(rank + rank / 50, counts.size()))) {
    line.points.push_back({static_cast<double>(rank), static_cast<double>(counts[rank - 1])});
  }
  figure.series.push_back(std::move(line));
  return figure;
}

}  // namespace

std::vector<Figure> datasetFigures(const Dataset& dataset) {
  return {valuesFigure(dataset), activityFigure(dataset), popularityFigure(dataset)};
}

}  // namespace asnmf
