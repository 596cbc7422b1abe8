#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

// Whether it draws one of the paper's four, alone or above the certificate.
constexpr bool isPaperLine(LineKind line) {
  return line <= LineKind::BetaUpdated && line != LineKind::Certificate;
}

// `line` is one of the paper's four.
double lineValue(LineKind line, const BoundInputs& inputs);

// Its formula with the numbers in it.
QString formulaOf(LineKind line, const BoundInputs& inputs);

// Draws the view's bound or β over a figure's bars, whose categories stand for `groups`, with its axis, its
// sentence in the caption and any what-if stamp. Above the certificate it comes with the trivial bound R²
// that it has to beat, on an axis that no one slider can leave.
void addBoundLine(Figure& figure, const Document& document, int dataset, const std::vector<Group>& groups);

// The same without the stamp, from what was measured for each category. `aSample` is "an item" or "a sample".
using BoundPoints = std::vector<std::optional<DatasetResults::MeasuredInputs>>;
void addBoundLine(Figure& figure, LineKind kind, const WhatIf& whatIf, const BoundPoints& points,
                  const QString& aSample);

enum class BoundControl { Rank, NormX, NormU };

// How far the sliders for R and ‖U‖ reach, as factors of the measured values. Together they can bring the
// bound below the trivial one.
inline constexpr double kSmallestWhatIf = 1e-3;
inline constexpr double kLargestWhatIf = 100;

// The lowest and highest value that the line's axis needs while one input moves between two values.
std::optional<std::pair<double, double>> lineRange(const Document& document, BoundControl control,
                                                   double from, double to);

struct BoundExplanation {
  QString sentence;  // What the line says here.
  QString formula;   // With today's numbers in it.
};

// These three are for the group that the sliders point at.
BoundExplanation explainBound(const Document& document, int dataset);
// What the lines are and whether they say anything, for a newcomer.
QString boundInPlainWords(const Document& document, int dataset);
// Empty unless R or ‖U‖ is moved.
QString whatIfStamp(const Document& document, int dataset);

// What a line's label says of its points: "22.3", or "4.5 to 5.7 million".
QString rangeInWords(const std::vector<Point>& points);

constexpr bool showsCertificates(LineKind line) {
  return line == LineKind::BoundAndCertificate || line == LineKind::Certificate;
}

// Draws AS-NMF's loss certificate over a figure's bars, whose categories stand for `groups`, with its axis
// and its sentence in the caption. Until a point is measured, one of other settings stands in, dimmed.
void addCertificateLine(Figure& figure, const Document& document, int dataset,
                        const std::vector<Group>& groups);

// That line, through points that are not empty.
Series certificateSeries(const std::vector<Point>& points, double delta, const QString& colour);

// The certificate's formula with the numbers in it; empty where the sliders point at none.
QString certificateFormula(const Document& document, int dataset);

}  // namespace asnmf
