#pragma once

#include "core/report/report.h"
#include "core/study/document.h"

namespace asnmf {

// The data's statistics, every figure and table of the study, and its methods. Figures carry the titles that
// the user wrote; with several datasets their names start with the dataset's.
Report studyReport(const Document& document);

// Its stability sections alone.
Report stabilityReport(const Document& document);

}  // namespace asnmf
