#include "ui/charts/scale.h"

#include <QLocale>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"

namespace asnmf {
namespace {

constexpr double kLargestDrawable = 1e300;  // Leaves room to round a range outwards.
constexpr double kRoundingSlack = 1e-9;

double powerOfTen(double exponent) {
  return std::pow(10.0, exponent);
}

int exponentOf(double value) {
  return static_cast<int>(std::floor(std::log10(value) + kRoundingSlack));
}

// The least of 1, 2, 5, 10, 20, ... times a power of ten that is not below `least`.
double roundStep(double least) {
  const double unit = powerOfTen(exponentOf(least));
  for (const double factor : {1, 2, 5}) {
    if (factor * unit >= least * (1 - kRoundingSlack)) return factor * unit;
  }
  return 10 * unit;
}

QString linearLabel(double value, double step, double largest) {
  if (value == 0) return "0";
  const QString label = largest >= 1e-3 && largest < 1e6
                            ? QLocale(QLocale::English).toString(value, 'f', std::max(0, -exponentOf(step)))
                            : formatNumber(value, exponentOf(std::abs(value)) - exponentOf(step) + 1);
  return withMinusSign(label);
}

void fitLinear(Scale& scale, const Extent& extent, double intervals, Scale::Ends ends) {
  scale.low = extent.low;
  scale.high = extent.high;
  const double largest = std::max(std::abs(scale.low), std::abs(scale.high));
  if (largest < 1 / kLargestDrawable) {
    scale.high = 1;
  } else if (scale.high - scale.low < largest * 1e-8) {
    scale.low -= largest / 10;
    scale.high += largest / 10;
  }
  double step = roundStep((scale.high - scale.low) / std::clamp(intervals, 1.0, 8.0));
  if (extent.wholeTicks || (extent.wholeNumbers && scale.high - scale.low > 1)) step = std::max(step, 1.0);
  const auto ticksBelow = [&](double value) { return std::floor(value / step + kRoundingSlack); };
  if (ends == Scale::Ends::OnTicks || ticksBelow(scale.high) + ticksBelow(-scale.low) < 1) {
    // Data that only just pass a tick get no further one: an interval that ends at 1.02 earns no label 1.2.
    const bool fewTicks = ticksBelow(scale.high) + ticksBelow(-scale.low) < 2;
    const auto roundUp = [&](double value) {
      const double tick = -ticksBelow(-value) * step;
      return tick - value > 0.7 * step && !fewTicks ? value + 0.08 * step : tick;
    };
    scale.high = roundUp(scale.high);
    scale.low = -roundUp(-scale.low);
  }
  const double first = -ticksBelow(-scale.low);
  for (int i = 0; first + i <= ticksBelow(scale.high); ++i) {
    const double value = (first + i) * step;
    scale.ticks.push_back({value, linearLabel(value, step, std::max(largest, step))});
  }
}

void fitLogarithmic(Scale& scale, const Extent& extent, double intervals, Scale::Ends ends) {
  scale.low = std::log10(extent.low);
  scale.high = std::log10(extent.high);
  if (ends == Scale::Ends::OnTicks || std::floor(scale.high) - std::ceil(scale.low) < 1) {
    scale.low = std::floor(scale.low + kRoundingSlack);
    scale.high = std::ceil(scale.high - kRoundingSlack);
  }
  if (scale.low == scale.high) {
    --scale.low;
    ++scale.high;
  }
  // A decade needs the room of this many labelled intervals for minor ticks, and for labels at 2 and 5.
  constexpr double kRoomForMinorTicks = 1.4;
  constexpr double kRoomForLabelsBetween = 3.4;
  const double intervalsInDecade = intervals / (scale.high - scale.low);
  const int stride = static_cast<int>(std::ceil(std::min(1 / intervalsInDecade, scale.high - scale.low)));
  const int first = static_cast<int>(std::ceil(scale.low));
  const bool labelsBetween = intervalsInDecade >= kRoomForLabelsBetween && scale.high - scale.low <= 2;
  for (int exponent = first - 1; exponent <= scale.high; ++exponent) {
    for (int factor = 1; factor <= (intervalsInDecade >= kRoomForMinorTicks ? 9 : 1); ++factor) {
      const double place = exponent + std::log10(factor);
      if (place < scale.low || place > scale.high) continue;
      Tick tick{factor * powerOfTen(exponent)};
      if (factor == 1 && (exponent - first) % stride == 0) tick.label = formatPowerOfTen(exponent);
      if (labelsBetween && (factor == 2 || factor == 5)) {
        tick.label = QString::number(factor) + "×" + formatPowerOfTen(exponent);
      }
      if (extent.wholeTicks && exponent < 0) continue;
      const bool isPlain = extent.wholeTicks || (labelsBetween && scale.low >= -3 && scale.high < 5);
      if (isPlain && !tick.label.isEmpty() && exponent < 5) tick.label = formatValue(tick.value, 1);
      if (!tick.label.isEmpty() || stride <= 8) scale.ticks.push_back(tick);
    }
  }
}

}  // namespace

bool isDrawable(double value, bool logarithmic) {
  return std::abs(value) <= kLargestDrawable && (!logarithmic || value >= 1 / kLargestDrawable);
}

Extent Extent::of(const Axis& axis) {
  Extent extent{.logarithmic = axis.logarithmic, .wholeTicks = axis.wholeNumbers};
  extent.add(axis.includeLow);
  extent.add(axis.includeHigh);
  return extent;
}

void Extent::add(std::optional<double> value) {
  if (!value || !isDrawable(*value, logarithmic)) return;
  low = std::min(low, *value);
  high = std::max(high, *value);
  wholeNumbers = wholeNumbers && *value == std::round(*value);
}

Scale Scale::covering(const Extent& extent, double start, double end, double spacing, Ends ends) {
  Scale scale{.logarithmic = extent.logarithmic, .start = start, .end = end};
  const double intervals = std::max(std::abs(end - start) / spacing, 0.5);
  if (!extent.isEmpty()) (extent.logarithmic ? fitLogarithmic : fitLinear)(scale, extent, intervals, ends);
  return scale;
}

double Scale::position(double value) const {
  if (logarithmic) value = value > 0 ? std::log10(value) : low;
  return start + (end - start) * std::clamp((value - low) / (high - low), 0.0, 1.0);
}

QString withMinusSign(QString number) {
  return number.replace('-', u'−');
}

QString formatValue(double value, int digits) {
  const bool whole = value == std::round(value) && std::abs(value) < 1e5;
  return withMinusSign(whole ? formatCount(std::llround(value)) : formatNumber(value, digits));
}

}  // namespace asnmf
