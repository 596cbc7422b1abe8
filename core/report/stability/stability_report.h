#pragma once

#include "core/figures/report.h"
#include "core/study/document.h"

namespace asnmf {

// The verdicts, figures and tables of all that is measured and current: churn, the certificates, the paper's
// bounds and the rank sweep. Empty when nothing is.
std::vector<Report::Block> stabilityBlocks(const Document& document, int dataset);

// Paragraphs for the methods, on the bounds and on what was measured.
QStringList stabilityMethods(const Document& document);
// Whether the study holds a certificate by betting.
bool usesBetting(const Document& document);

// By name: stability.csv, churn-comparisons.csv, certificates.csv and rank-sweep.csv for every dataset, each
// only if it would have rows.
QMap<QString, QByteArray> stabilityFiles(const Document& document);

}  // namespace asnmf
