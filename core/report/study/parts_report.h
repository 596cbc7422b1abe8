#pragma once

#include "core/figures/report.h"
#include "core/running/parts_runner.h"
#include "core/study/document.h"

// What is written of a study of parts.
namespace asnmf {

// How the matrix was read, and then the findings: one string a paragraph.
QStringList partsSummary(const Document& document);
// By training rate. It has no rows without labels.
Table accuracyTable(const Document& document);
// studyReport() gives this for such a study.
Report partsReport(const Document& document);
QStringList partsCitedWorks(const Document& document);

// By name: parts.csv, weights.csv, ranks.csv and, with labels, results.csv.
QMap<QString, QByteArray> partsFiles(const Document& document, CsvText names);
QByteArray predictionsCsv(const Prediction& prediction, CsvText names = CsvText::Guarded);

}  // namespace asnmf
