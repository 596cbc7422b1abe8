#pragma once

#include "core/report/report.h"
#include "core/study/document.h"

namespace asnmf {

// The figures, tables and verdicts of all that is measured and current; empty when nothing is. The
// Compare charts come with each churn line but `drawnElsewhere`.
std::vector<Report::Block> stabilityBlocks(const Document& document, int dataset, LineKind drawnElsewhere);

// By name: stability.csv and rank-sweep.csv for every dataset, each only if it would have rows.
QMap<QString, QByteArray> stabilityFiles(const Document& document);

}  // namespace asnmf
