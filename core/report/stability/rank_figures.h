#pragma once

#include <array>

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// Null unless there is one that fits the study and the data.
const RankSweep* shownSweep(const Document& document, int dataset);

// Validation accuracy, loss, and the agreement of restarts, against rank. They have no data without a sweep.
std::array<Figure, 3> rankSweepFigures(const Document& document, int dataset);

// It has no rows without a sweep.
Table rankSweepTable(const Document& document, int dataset);

// The rank that the sweep suggests and why, one string a paragraph; none without a sweep.
QStringList rankAdvice(const Document& document, int dataset);

}  // namespace asnmf
