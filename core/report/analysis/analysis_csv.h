#pragma once

#include <QIODevice>

#include "core/base/csv.h"
#include "core/study/document.h"

namespace asnmf {

// By name: groups.csv and, with a sweep, sweep.csv. Stale cells are left out.
QMap<QString, QByteArray> analysisFiles(const Document& document);

// Which of a study's per-user scores are written.
struct PerUserChoice {
  std::optional<Group> group = {};     // Without one, all.
  std::vector<Measure> measures = {};  // Likewise.
  CsvText ids = CsvText::Guarded;
};

// Whether every chosen cell has them in memory. Those from a study file get them from a run with
// Rerun::AllSaved.
bool hasUserScores(const Document& document, const PerUserChoice& choice = {});

// per-user.csv, from the cells that have them. `datasets` run parallel to the study's. Throws Stopped.
void writeUserScores(const Document& document, const std::vector<DatasetPtr>& datasets,
                     const PerUserChoice& choice, QIODevice& file, const Progress& progress = {});

}  // namespace asnmf
