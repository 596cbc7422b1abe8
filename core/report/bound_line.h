#pragma once

#include "core/report/figure.h"
#include "core/study/document.h"

namespace asnmf {

constexpr bool isPaperLine(LineKind line) {
  return line <= LineKind::BetaUpdated;
}

// `line` is one of the paper's four.
double lineValue(LineKind line, const BoundInputs& inputs);

// Its formula with the numbers in it.
QString formulaOf(LineKind line, const BoundInputs& inputs);

// Draws the view's bound or β over a figure's bars, whose categories stand for `groups`, with its axis, its
// sentence in the caption and any what-if stamp.
void addBoundLine(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups);

enum class BoundControl { Rank, NormX, NormU };

// The lowest and highest value that the line takes while one input moves between two values.
std::optional<std::pair<double, double>> lineRange(const Document& document, BoundControl control,
                                                   double from, double to);

struct BoundExplanation {
  QString sentence;  // What the line says here, in plain words.
  QString formula;   // With today's numbers in it.
};

// For the group that the sliders point at.
BoundExplanation explainBound(const Document& document, int dataset);

}  // namespace asnmf
