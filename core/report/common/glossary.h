#pragma once

#include "core/study/document.h"

namespace asnmf {

// What "How to read this" says of the terms that several pages show.

struct Explanation {
  QString term;
  QString text;         // A few plain lines.
  QString colour = {};  // Of a swatch before the term.
};
using Explanations = std::vector<Explanation>;

Explanation explainModel(const Document& document, const QString& model);
// Each of them, and what their labels mean.
Explanations explainModels(const Document& document, const QStringList& models);
// `name` is what the page calls it.
Explanation explainMeasure(const Measure& measure, const QString& name);
// One line on what a metric tells.
QString gistOf(Metric metric);
Explanation explainErrorBars(const Study& study);
Explanation explainSignificance();
Explanation explainLoss();
Explanation explainPaperBound();
Explanation explainCertificate(const Document& document);
Explanation explainChurn(Refit refit);

}  // namespace asnmf
