#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/stability/item_holdout.h"
#include "core/study/document.h"

namespace asnmf {

// The colours of what the paper says for a fixed and for an updated U. No built-in model has them.
inline constexpr const char* kFixedBasisColour = "#56B4E9";
inline constexpr const char* kUpdatedBasisColour = "#CC79A7";

// Both are null unless it is measured and current.
const ItemHoldout* holdoutAt(const Document& document, int dataset, const CellKey& key);
const ItemHoldout* holdoutAtSliders(const Document& document, int dataset);
int countHoldouts(const Document& document, int dataset, HoldoutAxis axis);

// These show the current hold-outs along an axis, at the view's δ. What-if values do not apply to them.

// The certificate above the held-out and training loss, on a linear axis.
Figure certificateFigure(const Document& document, int dataset, HoldoutAxis axis);
// Theorems 4 and 6 above the ceiling, the certificate and the held-out loss.
Figure lossFigure(const Document& document, int dataset, HoldoutAxis axis);
// Theorems 3 and 5 beside the spreads that they claim to bound, with the certified and the measured β.
Figure betaFigure(const Document& document, int dataset, HoldoutAxis axis);
// Every quantity, and the few that concern the certificate.
Table holdoutTable(const Document& document, int dataset, HoldoutAxis axis);
Table certificateTable(const Document& document, int dataset, HoldoutAxis axis);

// One hold-out's numbers, as charts, tables and files name them.
struct HoldoutQuantity {
  const char* name;
  const char* label;
  std::optional<double> value;
  std::optional<double> maxLoss = {};  // The M of a quantity that depends on M and δ.
};
// Each time the same ones, in the same order; those that were not measured have no value.
std::vector<HoldoutQuantity> quantitiesOf(const Study& study, const ItemHoldout& holdout, double delta);

// Plain words about the hold-out that the sliders point at.

struct Verdict {
  QString sentence;
  QStringList details = {};  // Paragraphs; none until it is measured.
};

// What is guaranteed of the loss and under which assumptions, or why nothing is.
Verdict certificateVerdict(const Document& document, int dataset);
// How loose the paper's bounds are.
Verdict paperVerdict(const Document& document, int dataset);
// One sentence; empty where there is a certificate.
QString whyNoCertificate(const Document& document, int dataset);

// The model that a verdict is about: the focus, or else AS-NMF, or else the first.
QString subjectAmong(const Document& document, const QStringList& models);
// "95%"
QString confidencePercent(double delta);
// To two digits: "2.2", "7,500"
QString formatRatio(double ratio);

}  // namespace asnmf
