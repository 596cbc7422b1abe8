#pragma once

#include "core/base/csv.h"
#include "core/study/document.h"

namespace asnmf {

// A writer whose columns are dataset,task,split,model,rate,rank,seed and then `further`.
CsvWriter keyedCsv(const QStringList& further);
// Starts a row of such a file.
CsvWriter& writeKey(CsvWriter& csv, const QString& dataset, const Study& study, const CellKey& key);

// The columns protocol,metric,k.
CsvWriter& writeMeasure(CsvWriter& csv, const Measure& measure, const QString& metricSuffix = {});
CellKey withResolvedRank(CellKey key, const CellResult& cell);

// By name: results.csv, summary.csv, bounds.csv, timings.csv, settings.csv, comparisons.csv and, after
// tuning, tuning.csv. Stale cells are left out.
QMap<QString, QByteArray> resultFiles(const Document& document);

}  // namespace asnmf
