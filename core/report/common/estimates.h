#pragma once

#include "core/evaluation/statistics.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace asnmf {

// A mean over the repeats with its interval, as every chart and table shows one.
Point estimatePoint(double x, const Estimate& estimate, bool stale);
TableCell estimateCell(const Estimate& estimate, int decimals, bool stale = false);

}  // namespace asnmf
