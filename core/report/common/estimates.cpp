#include "core/report/common/estimates.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

Point estimatePoint(double x, const Estimate& estimate, bool stale) {
  Point point{.x = x, .y = estimate.mean, .stale = stale};
  if (estimate.margin) {
    // No metric is negative, and the wide interval of two repeats would squash the chart.
    point.low = std::max(0.0, estimate.mean - *estimate.margin);
    point.high = estimate.mean + *estimate.margin;
  }
  return point;
}

TableCell estimateCell(const Estimate& estimate, int decimals, bool stale) {
  QString text = QString::number(estimate.mean, 'f', decimals);
  if (estimate.margin) {
    // A small interval is rounded up rather than shown as none.
    const double smallest = *estimate.margin > 0 ? std::pow(10.0, -decimals) : 0;
    text += " ± " + QString::number(std::max(*estimate.margin, smallest), 'f', decimals);
  }
  return {.text = text, .number = estimate.mean, .margin = estimate.margin, .stale = stale};
}

}  // namespace asnmf
