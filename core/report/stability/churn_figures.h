#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// All of these are of the cells that the sliders point at, with the metric and K of the chart against rate.
// `kind` is a churn line. Tests are against the model of subjectAmong().

// A dot for each model, with its interval over the repeats and its paired test.
Figure churnByModel(const Document& document, int dataset, LineKind kind);
// A point for each model: its accuracy against its churn or seed churn.
Figure churnScatter(const Document& document, int dataset, LineKind kind);
// These two have no rows until some churn is measured. The first has both kinds beside the accuracy, and the
// second one kind with its paired differences.
Table churnTable(const Document& document, int dataset);
Table churnTestsTable(const Document& document, int dataset, LineKind kind);
// One sentence. Empty until every model has its churn.
QString churnVerdict(const Document& document, int dataset, LineKind kind);

}  // namespace asnmf
