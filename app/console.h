#pragma once

#include <QString>

#include "core/base/progress.h"

namespace asnmf {

// Writes a line to standard output. Throws Error when that fails.
void printLine(const QString& text);
// Writes a line to standard error.
void printNote(const QString& text);
void printNotes(const QStringList& notes);

// Reports to standard error, and stops on Ctrl+C or SIGTERM.
Progress consoleProgress();

}  // namespace asnmf
