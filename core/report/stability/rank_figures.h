#pragma once

#include <array>

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// Validation accuracy, loss, and the agreement of restarts, against rank. They have no data without a sweep.
std::array<Figure, 3> rankSweepFigures(const Document& document, int dataset);

// It has no rows without a sweep.
Table rankSweepTable(const Document& document, int dataset);

// Empty without a sweep.
QString rankSweepVerdict(const Document& document, int dataset);

}  // namespace asnmf
