#include "core/io/fields/scale.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace asnmf {
namespace {

constexpr double kMostStars = 5;

// The values from one whole number up to the next.
struct ValueBin {
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();
  std::int64_t count = 0;
};

using ValueBins = std::span<const ValueBin>;

// The bins that hold any value, in ascending order. The outermost take all that lies beyond them.
std::vector<ValueBin> binsOf(std::span<const double> values) {
  constexpr double kReach = 10'000;
  std::vector<ValueBin> bins(2 * static_cast<std::size_t>(kReach) + 1);
  for (const double value : values) {
    ValueBin& bin = bins[static_cast<int>(std::clamp(value, -kReach, kReach) + kReach)];
    bin = {std::min(bin.least, value), std::max(bin.most, value), bin.count + 1};
  }
  std::erase_if(bins, [](const ValueBin& bin) { return bin.count == 0; });
  return bins;
}

bool isOneValue(const ValueBin& bin) {
  return bin.least == bin.most;
}

// 99, -999 and their like.
bool isAllNines(double value) {
  const double digits = std::round(std::log10(std::abs(value) + 1));
  return digits >= 2 && std::abs(value) + 1 == std::pow(10, digits);
}

// A rating scale has few steps, and its top one is common. Play counts instead thin out into a long tail.
bool isScale(ValueBins bins) {
  constexpr std::size_t kFewestSteps = 3;
  constexpr std::size_t kMostSteps = 21;
  constexpr std::int64_t kFewestAtEnd = 3;
  constexpr std::int64_t kValuesPerOneAtEnd = 50;
  std::int64_t values = 0;
  for (const ValueBin& bin : bins) values += bin.count;
  return bins.size() >= kFewestSteps && bins.size() <= kMostSteps &&
         bins.back().count >= std::max(kFewestAtEnd, values / kValuesPerOneAtEnd);
}

// Whether `top` are codes: single values at least the width of the scale above it, as 99 is above 1 to 5.
bool liesAbove(ValueBins top, ValueBins rest) {
  const double span = rest.back().most - std::max(rest.front().least, 0.0);
  return top.front().least > kMostStars && top.front().least - rest.back().most >= span &&
         (isScale(rest) || isAllNines(top.back().most));
}

// Whether `bottom` are codes: far below the scale, as -999, or just below one without a negative side, as -1.
bool liesBelow(ValueBins bottom, ValueBins rest, bool areAmounts) {
  const double nearest = bottom.back().most;
  const double highest = rest.back().most;
  if (nearest >= 0) return false;
  const bool isFar = -nearest > 2 * std::max(highest, -rest.front().least);
  if (isFar && (isAllNines(bottom.front().least) || (!areAmounts && isScale(rest)))) return true;
  // A scale that has a negative side, such as -2 to 2, has about as many steps on it as on the other.
  constexpr double kHighestOfShortScale = 2;
  const bool isLopsided = !std::ranges::all_of(rest, isOneValue) ||
                          (highest > kHighestOfShortScale && bottom.front().least != -highest);
  return !areAmounts && rest.front().least >= 0 && isLopsided &&
         std::ranges::all_of(bottom, [](const ValueBin& bin) {
           return bin.least == -1 || bin.least == -9 || isAllNines(bin.least);
         });
}

}  // namespace

std::vector<double> valuesApartFromScale(std::span<const double> values, bool areAmounts) {
  // Surveys have up to three codes on a side, such as 97, 98 and 99.
  constexpr std::size_t kMostCodes = 3;
  if (std::ranges::all_of(values, [](double value) { return value >= 0 && value <= kMostStars; })) return {};
  const std::vector<ValueBin> bins = binsOf(values);
  ValueBins rest = bins;
  std::vector<double> apart;
  for (const bool isTop : {true, false}) {
    for (std::size_t count = std::min(kMostCodes, rest.size() - 1); count > 0; --count) {
      const ValueBins codes = isTop ? rest.last(count) : rest.first(count);
      const ValueBins others = isTop ? rest.first(rest.size() - count) : rest.subspan(count);
      if (others.front().least == others.back().most || !std::ranges::all_of(codes, isOneValue) ||
          others.back().most <= 0)
        continue;
      if (isTop ? areAmounts || !liesAbove(codes, others) : !liesBelow(codes, others, areAmounts)) continue;
      for (const ValueBin& bin : codes) apart.push_back(bin.least);
      rest = others;
      break;
    }
  }
  std::ranges::sort(apart);
  return apart;
}

}  // namespace asnmf
