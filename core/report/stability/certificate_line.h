#pragma once

#include "core/figures/figure.h"
#include "core/study/document.h"

namespace asnmf {

constexpr bool showsCertificates(LineKind line) {
  return line == LineKind::BoundAndCertificate || line == LineKind::Certificate;
}

// Draws AS-NMF's loss certificate over a figure's bars, whose categories stand for `groups`, with its axis
// and its sentence in the caption. Until a point is measured, one of other settings stands in, dimmed.
void addCertificateLine(Figure& figure, const Document& document, int dataset,
                        const std::vector<Group>& groups);

// The certificate's formula with the numbers in it; empty where the sliders point at none.
QString certificateFormula(const Document& document, int dataset);

}  // namespace asnmf
