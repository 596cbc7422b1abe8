#pragma once

#include "core/study/document.h"

namespace asnmf {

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
