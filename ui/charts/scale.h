#pragma once

#include <QString>

#include <limits>
#include <optional>
#include <vector>

#include "core/figures/figure.h"

namespace asnmf {

// Whether an axis has a place for the value: not NaN or infinite, and positive on a logarithmic axis.
bool isDrawable(double value, bool logarithmic);

// The drawable values that an axis must hold.
struct Extent {
  bool logarithmic = false;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
  bool wholeNumbers = true;  // Of the values so far.
  bool wholeTicks = false;   // Whatever the values are.

  // What the axis asks for, before any data.
  static Extent of(const Axis& axis);

  void add(std::optional<double> value);
  void addWithInterval(const Point& point) {
    for (const auto& value : {std::optional(point.y), point.low, point.high}) add(value);
  }
  bool isEmpty() const { return low > high; }
};

struct Tick {
  double value = 0;
  QString label = {};  // Empty for a minor tick.
};

// Maps values to positions along one axis.
struct Scale {
  enum class Ends { OnTicks, OnData };

  bool logarithmic = false;
  double low = 0;  // Powers of ten on a logarithmic scale.
  double high = 1;
  double start = 0;  // The position of `low`.
  double end = 1;
  std::vector<Tick> ticks = {};

  // Labelled ticks are round numbers at least `spacing` apart. An empty extent gets none.
  static Scale covering(const Extent& extent, double start, double end, double spacing, Ends ends);

  // A value outside the range is placed at its nearer end.
  double position(double value) const;
};

// With the typographic sign in place of the hyphen.
QString withMinusSign(QString number);

// Like formatNumber, but a whole number has no decimals.
QString formatValue(double value, int digits = 3);

}  // namespace asnmf
