#pragma once

#include "core/study/document.h"

namespace asnmf {

// Which model is best by full NDCG, or by RMSE, at the rate and rank of the sliders: by how much, and which
// cannot be told from it. Empty until every model has its results.
QString bestModelVerdict(const Document& document, int dataset);
// One for each dataset that has one, led by its name where there are several.
QStringList bestModelVerdicts(const Document& document);

}  // namespace asnmf
