#pragma once

#include <QJsonArray>

#include "core/study/document.h"

namespace asnmf::test {

// A synthetic dataset small enough to train in milliseconds.
DatasetPtr smallDataset();

// Its rows as CSV lines, without the header.
QByteArrayList smallDatasetLines();
// Writes them below the header user,item,rating,timestamp, and returns `path`.
QString writeRatings(const QString& path, const QByteArrayList& lines = smallDatasetLines());

// Five models, two rates, two repeats and rank 4 on it, not yet run.
Document smallDocument();

// Runs whatever the document lacks on smallDataset().
Document completed(Document document);

// As it comes back from a study file.
Document reopened(const Document& document);

// All that is saved of the cells, the paired tests and the stability measurements, to be compared.
QJsonArray savedCells(const DatasetResults& results);
QJsonArray savedTests(const DatasetResults& results);
QStringList savedMeasurements(const DatasetResults& results);

// Replaces each of the cells, in the store too.
void editCells(DatasetResults& results, const std::function<void(CellResult&)>& edit);

}  // namespace asnmf::test
