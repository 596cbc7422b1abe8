#pragma once

#include <QStringList>

#include "core/figures/figure.h"

namespace asnmf {

// The fonts that a figure can be set in. All of these need a QGuiApplication.

QStringList installedFontFamilies();

// Throws Error, which names some that are installed. An empty family is the usual one.
void checkFontFamily(const QString& family);

// For a style that was saved on another machine: clears a family that is not installed, and returns a
// sentence that says so, or else nothing.
QString fallBackToUsualFont(ExportStyle& style);

}  // namespace asnmf
