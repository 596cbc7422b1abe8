#pragma once

#include "core/figures/table.h"
#include "core/report/compare/ranking.h"
#include "core/running/parts_runner.h"

namespace asnmf {

// What each figure of a study of parts says. They are empty until its results are there. A headline has no
// full stop.
Outcome partsFinding(const Document& document);
Outcome sumFinding(const Document& document);
Outcome rankFinding(const Document& document);
Outcome accuracyFinding(const Document& document);
// The fit is there.
Outcome newSampleFinding(const Document& document, const Prediction& prediction, Index sample);
// How many get the label that they came with. It starts with a space, and is empty for fewer than two.
QString agreementSentence(const Prediction& prediction);

Table predictionTable(const DataMatrix& matrix, const Prediction& prediction);

// "orl-faces, 400 samples, squared loss"
QString partsConditions(const Document& document);
// Its name, or "Sample 7" where that is a number.
QString sampleInWords(const QString& name);
// A sample's parts of some weight, the heaviest first.
std::vector<int> heaviestParts(const Matrix& weights, Index sample);
// The view's, if the matrix has so many.
Index shownSample(const Document& document);
// Over the repeats of a rate that have arrived.
std::optional<Estimate> accuracyAt(const PartsResults& results, int rate, double LabelScores::*model);

}  // namespace asnmf
