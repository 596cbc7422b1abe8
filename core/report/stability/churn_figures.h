#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"
#include "core/study/document.h"

namespace asnmf {

// The figures, tables and verdict are of the cells that the sliders point at, with the metric and K of the
// chart against rate. `kind` is a churn line. Tests are against the model of subjectAmong().

// A dot for each model, with its interval and its paired test.
Figure churnByModel(const Document& document, int dataset, LineKind kind);
// A point for each model: its accuracy against its churn or seed churn.
Figure churnScatter(const Document& document, int dataset, LineKind kind);
// These two have no rows until some churn is measured. The first has both kinds beside the accuracy, and the
// second one kind with its paired differences.
Table churnTable(const Document& document, int dataset);
Table churnTestsTable(const Document& document, int dataset, LineKind kind);
// One sentence. Empty until every model has its churn.
QString churnVerdict(const Document& document, int dataset, LineKind kind);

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
