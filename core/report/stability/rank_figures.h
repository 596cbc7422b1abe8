#pragma once

#include <array>

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// Validation accuracy, loss, and the agreement of restarts, against rank. They have no data without a sweep.
std::array<Figure, 3> rankSweepFigures(const Document& document, int dataset);

// It has no rows without a sweep.
Table rankSweepTable(const Document& document, int dataset);

// Empty without a sweep.
QString rankSweepVerdict(const Document& document, int dataset);

// Validation NDCG@20
QString validationLabel(const Measure& measure);
// The share of a score below which a gain is not worth another rank.
double littleGain(const Measure& measure);

struct RankAdvice {
  QString sentence = {};  // Empty while the curve is too short to tell.
  int betterRank = 0;     // 0 where no other rank is worth taking.
};
// What the curve says to somebody who is at `rank`.
RankAdvice adviceOn(const ValidationCurve& curve, int rank);

}  // namespace asnmf
