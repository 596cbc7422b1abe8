#pragma once

#include <QString>

namespace asnmf {

// Whether a spreadsheet would run it as a formula. A plain negative number is none.
bool needsApostrophe(QStringView text);

// `text` with the apostrophe, if it needs one, that keeps a spreadsheet from running it.
QString neutraliseFormula(const QString& text);

// The inverse of that.
QString restoreCsvText(const QString& cell);

}  // namespace asnmf
