#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

// The top of Compare: the models in their order at the rate and rank of the sliders, and what that says.

// Best first, each with its distance from the best. Models without a value come last.
Figure rankingFigure(const Document& document, int dataset);

struct Outcome {
  QString headline;
  QString detail;  // Whether the lead is real, and what it is worth.
};
// Empty until every model has a first result, and provisional until it has them all.
Outcome outcomeOf(const Document& document, int dataset);

}  // namespace asnmf
