#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

constexpr bool isChurnLine(LineKind line) {
  return line == LineKind::Churn || line == LineKind::SeedChurn;
}

// `line` is a churn line.
constexpr Refit refitOf(LineKind line) {
  return line == LineKind::Churn ? Refit::Reduced : Refit::Reseeded;
}

// Draws the view's churn or seed churn over a figure's bars, one line a model, with its axis, its sentence in
// the caption and a stamp while any is missing. Each category has a group and a K; a K of 0, as in the
// ratings task, stands for shownK().
void addChurnLines(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups,
                   std::vector<int> ks);

// Empty, or the warning for something drawn from these groups while their churn is missing.
QString missingChurnStamp(const Document& document, int dataset, const std::vector<Group>& groups);
// Warnings that an outside model's refits cover fewer repeats or users than the study has.
QStringList churnWarnings(const Document& document, int dataset, const Group& group, Refit refit, int k);

// A sentence that defines the quantity.
QString churnDefinition(Refit refit);

}  // namespace asnmf
