#pragma once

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

}  // namespace asnmf::test
