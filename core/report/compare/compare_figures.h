#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

// The paper's Figure 2: each model's bars with the view's line, against training rate and against K. The
// ratings task has no K, so its second figure shows the other error against rate.
Figure rateFigure(const Document& document, int dataset);
Figure kFigure(const Document& document, int dataset);

}  // namespace asnmf
