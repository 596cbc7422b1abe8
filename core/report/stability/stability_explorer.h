#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

enum class BoundInput { NormX, Rank, NormU, Delta, Items };

// "Column norm R"
QString boundInputLabel(BoundInput input);

// The paper's bound around the inputs of the Compare charts' line, with the view's what-if values. All is
// empty until AS-NMF has been trained.
struct BoundExploration {
  Figure curves;         // Theorems 4 and 6 while one input varies.
  Figure terms;          // The four terms of one of them.
  QStringList findings;  // Which term dominates, whether the data contradict the values, and the formula.
};

// `theorem` is BoundFixed or BoundUpdated.
BoundExploration exploreBound(const Document& document, int dataset, BoundInput varied, LineKind theorem);

}  // namespace asnmf
