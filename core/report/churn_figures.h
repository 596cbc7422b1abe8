#pragma once

#include "core/report/figure.h"
#include "core/report/table.h"
#include "core/study/document.h"

namespace asnmf {

// All of these are of the cells that the sliders point at, with the metric and K of the chart against rate.

// A point for each model: its accuracy against its churn or seed churn.
Figure churnScatter(const Document& document, int dataset, LineKind kind);
// It has no rows until some churn is measured.
Table churnTable(const Document& document, int dataset);
// How much each model's lists change, steadiest first. Empty until every model has its churn.
QString churnVerdict(const Document& document, int dataset, LineKind kind);

}  // namespace asnmf
