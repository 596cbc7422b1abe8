#pragma once

#include "core/report/common/glossary.h"

namespace asnmf {

// What "How to read this" says on each page of the Stability tab.
Explanations churnTerms(const Document& document, Refit refit);
Explanations certificateTerms(const Document& document);
Explanations paperBoundTerms(const Document& document);
Explanations rankSweepTerms(const Document& document);

}  // namespace asnmf
