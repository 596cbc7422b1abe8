#pragma once

#include "core/report/figure.h"
#include "core/study/document.h"

namespace asnmf {

constexpr bool isChurnLine(LineKind line) {
  return line == LineKind::Churn || line == LineKind::SeedChurn;
}

// Draws the view's churn or seed churn over a figure's bars, one line a built-in model, with its axis, its
// sentence in the caption and a stamp while any is missing. Each category has a group and a K; a K of 0, as
// in the ratings task, stands for shownK().
void addChurnLines(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups,
                   std::vector<int> ks);

// Over the repeats whose churn is current; none if there is no such repeat. `kind` is a churn line.
std::optional<Estimate> churnEstimate(const Document& document, int dataset, const QString& model,
                                      const Group& group, LineKind kind, int k);

// Empty, or the warning for something drawn from these groups while their churn is missing.
QString churnStamp(const Document& document, int dataset, const std::vector<Group>& groups);

// A sentence that defines the quantity.
QString churnDefinition(LineKind kind);

}  // namespace asnmf
