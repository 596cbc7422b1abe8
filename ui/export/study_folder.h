#pragma once

#include "core/study/document.h"

namespace asnmf {

// Writes study.asnmf, the CSV files, every figure and table in every format, and report.pdf. Throws Error.
void writeStudyFolder(const Document& document, const QString& folder);

// The same for stability alone, with stability.asnmf and stability-report.pdf, so that it can share a folder
// with another study's comparison.
void writeStabilityFolder(const Document& document, const QString& folder);

}  // namespace asnmf
