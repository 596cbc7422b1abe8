#include "core/bounds/betting.h"

#include <boost/math/tools/toms748_solve.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace asnmf {
namespace {

double logWealth(std::span<const CountedValue> sample, std::span<const double> bets, double mean) {
  std::vector<double> byBet;
  for (const double bet : bets) {
    double sum = 0;
    for (const auto& [value, count] : sample) sum += count * std::log(1 - bet + bet * value / mean);
    byBet.push_back(sum);
  }
  const double largest = std::ranges::max(byBet);
  double relative = 0;
  for (const double each : byBet) relative += std::exp(each - largest);
  return largest + std::log(relative / std::ssize(bets));
}

std::vector<double> histogramGrid(std::size_t points) {
  std::vector<double> grid(points);
  for (std::size_t point = 0; point < points; ++point)
    grid[point] = std::pow(std::sin(std::numbers::pi / 2 * point / (points - 1)), 2);
  return grid;
}

}  // namespace

double lowerBoundByBetting(std::span<const CountedValue> sample, std::span<const double> bets, double delta) {
  constexpr double kSmallestLogMean = -28;
  const auto excess = [&](double logMean) {
    return logWealth(sample, bets, std::exp(logMean)) + std::log(delta);
  };
  if (excess(kSmallestLogMean) <= 0) return 0;
  if (excess(0) >= 0) return 1;
  std::uintmax_t steps = 200;
  const auto isNarrow = [](double low, double high) { return high - low < 1e-11; };
  // At the lower end of the bracket the wealth is still at least 1/δ.
  return std::exp(boost::math::tools::toms748_solve(excess, kSmallestLogMean, 0.0, isNarrow, steps).first);
}

UnitHistogram UnitHistogram::of(std::span<const double> values, int intervals) {
  const std::vector<double> grid = histogramGrid(intervals + 1);
  UnitHistogram histogram{std::vector<std::int64_t>(grid.size())};
  for (const double given : values) {
    if (std::isnan(given)) continue;
    const double value = std::clamp(given, 0.0, 1.0);
    const auto above = std::upper_bound(grid.begin(), grid.end() - 1, value) - grid.begin();
    const double share = (value - grid[above - 1]) / (grid[above] - grid[above - 1]);
    const auto upper = static_cast<std::int64_t>(share * kPartsOfAValue);  // Rounded against the bound.
    histogram.parts[above] += upper;
    histogram.parts[above - 1] += kPartsOfAValue - upper;
  }
  return histogram;
}

std::vector<CountedValue> UnitHistogram::sample() const {
  const std::vector<double> grid = histogramGrid(parts.size());
  std::vector<CountedValue> counted;
  for (std::size_t point = 0; point < parts.size(); ++point) {
    if (parts[point] > 0)
      counted.push_back({grid[point], static_cast<double>(parts[point]) / kPartsOfAValue});
  }
  return counted;
}

}  // namespace asnmf
