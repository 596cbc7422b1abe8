#pragma once

#include <QString>

namespace asnmf {

// Plain text as LaTeX that prints it as it is, under any preamble.
QString latexText(const QString& text);

// Scales `content` down if it is wider than the line, and never up. Needs graphicx.
QString latexWithinLine(const QString& content);

// A name with only what is safe inside \label. Different names stay different.
QString latexLabel(const QString& name);

}  // namespace asnmf
