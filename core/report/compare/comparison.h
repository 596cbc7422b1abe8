#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/report/common/glossary.h"

namespace asnmf {

// The paper's Figure 2: each model's bars with the view's line, against training rate and against K. The
// ratings task has no K, so its second figure shows the other error against rate.
Figure rateFigure(const Document& document, int dataset);
Figure kFigure(const Document& document, int dataset);

// The charts' stamps as one text, with the first of any sentences that differ only in their numbers.
QString jointWarnings(const QStringList& stamps);
// What the bars of each chart tell, in one line.
std::pair<QString, QString> chartHints(const Document& document);
// For "How to read this".
Explanations explainComparison(const Document& document);
// The bound's and the certificate's, with the numbers in them and their symbols. Empty for other lines.
Explanations explainFormulas(const Document& document);

// The numbers of both charts for one dataset.
Table chartsTable(const Document& document, int dataset);

// The paper's Tables 2 and 3: every dataset of the study, each with AS-NMF's increase over the best other
// model.
Table rateTable(const Document& document);
Table kTable(const Document& document);

// NDCG at the first K, or an error, at each rank of the study.
Table rankTable(const Document& document);

}  // namespace asnmf
