#pragma once

#include <QProcessEnvironment>

#include "core/base/progress.h"

namespace asnmf {

struct ProgramRun {
  QString failure;  // A sentence; empty where it ended with status 0.
  QString output;   // The end of what it printed.

  // The sentence, followed by lines that quote the output.
  QString withOutput(const QString& sentence) const;
};

// Runs a program without a shell, and reports what it prints under `label`. When this returns or throws
// Stopped, the program and its children have ended.
ProgramRun runToEnd(const QString& label, QStringList arguments, const QString& folder,
                    const QProcessEnvironment& environment, const Progress& progress);

// After a stop: which program was running, and its last output. Empty where none was.
QString stoppedProgram();

}  // namespace asnmf
