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

// The wall-clock seconds of a command's work that belongs to no row of timings.csv.
struct RunTimes {
  double loading = 0;
  double other = 0;  // Paired tests, sweeps and timed fits.
  double stability = 0;
  double writing = 0;
};
// timings.csv. Its first row also holds `run`, so that the columns wall_… add up to the time elapsed.
QByteArray timingsFile(const Document& document, std::optional<RunTimes> run = {});

// By name: results.csv, summary.csv, bounds.csv, timings.csv, settings.csv, comparisons.csv and, after
// tuning, tuning.csv. Stale cells are left out.
QMap<QString, QByteArray> resultFiles(const Document& document);

}  // namespace asnmf
