#pragma once

#include <QByteArray>

#include "core/figures/figure.h"

namespace asnmf {

// A figure environment to \input, with a caption and the label fig:STEM. It includes STEM.pdf at the size at
// which that was drawn, or smaller if the line is. Needs the package graphicx.
QByteArray toLatex(const Figure& figure, const ExportStyle& style, const QString& stem);

}  // namespace asnmf
