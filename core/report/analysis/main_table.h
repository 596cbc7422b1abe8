#pragma once

#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// The user's choice, as far as the study has it. Otherwise full Recall and NDCG at its first two K, or both
// errors.
std::vector<Measure> tableMeasures(const Document& document);

// A row for each model and a column for each dataset and measure, at the rate and rank of the sliders. The
// marks and the gain row are about the focus, or without one about the best of each column.
Table mainTable(const Document& document);

// The same columns for each model that has variants, and those, which are tested against it. It has no rows
// without a variant.
Table ablationTable(const Document& document);

}  // namespace asnmf
