#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/report/common/compare_notes.h"

namespace asnmf {

inline bool certifiesAccuracy(const Study& study) {
  return infoOf(study.task).ranksItems && study.split == SplitKind::NewUsers;
}

// Gives each bar of a figure its lower bound, with the legend and the caption. Its categories are `columns`.
void addCertifiedAccuracy(Figure& figure, const Document& document, int dataset,
                          const std::vector<Column>& columns);

// These are of the analysed measure, or of full NDCG where that has no certificate. The figure and the
// sentence are for the sliders' rate, and the table is for every rate.
Figure certifiedAccuracyFigure(const Document& document, int dataset);
Table certifiedAccuracyTable(const Document& document, int dataset);
// Empty without a certificate.
QString certifiedAccuracyVerdict(const Document& document, int dataset);

// What the bounds assume, and what they hold for.
QString certifiedAccuracyConditions(const Document& document);

}  // namespace asnmf
