#pragma once

#include "core/report/figure.h"
#include "core/report/table.h"
#include "core/stability/item_holdout.h"
#include "core/study/document.h"

namespace asnmf {

// The colours of what the paper says for a fixed and for an updated U. No built-in model has them.
inline constexpr const char* kFixedBasisColour = "#56B4E9";
inline constexpr const char* kUpdatedBasisColour = "#CC79A7";

// Null unless it is measured and current.
const ItemHoldout* holdoutAt(const Document& document, int dataset, const CellKey& key);
int countHoldouts(const Document& document, int dataset, HoldoutAxis axis);

// These show the current hold-outs along an axis, at the view's δ. What-if values do not apply to them.

// Training and held-out loss, the certificate, the ceiling, and Theorems 4 and 6.
Figure lossFigure(const Document& document, int dataset, HoldoutAxis axis);
// Theorems 3 and 5 beside the spreads that they claim to bound, and the measured β.
Figure betaFigure(const Document& document, int dataset, HoldoutAxis axis);
Table holdoutTable(const Document& document, int dataset, HoldoutAxis axis);

// One hold-out's numbers, as charts, tables and files name them.
struct HoldoutQuantity {
  const char* name;
  const char* label;
  std::optional<double> value;
  std::optional<double> maxLoss = {};  // The M of a quantity that depends on M and δ.
};
inline constexpr const char* kCeilingQuantity = "ceiling";
std::vector<HoldoutQuantity> quantitiesOf(const ItemHoldout& holdout, double delta);

}  // namespace asnmf
