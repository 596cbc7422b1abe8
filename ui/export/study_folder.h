#pragma once

#include "core/study/document.h"

namespace asnmf {

// Writes study.asnmf, the CSV files, every figure and table in every format, and report.pdf. Throws Error.
void writeStudyFolder(const Document& document, const QString& folder);

}  // namespace asnmf
