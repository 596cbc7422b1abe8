#pragma once

#include "core/io/data_source.h"

namespace asnmf {

// Messages name options as the command line does. These translate between that and the dialog.
QStringList optionsNamedIn(const QString& message);
QString inDialogWords(const QString& message);

// What must be settled before the values or the times can be used.
QStringList openQuestions(const Dataset& dataset);

// The options that read this source, quoted for a shell.
QString asCommandLine(const DataSource& source);

}  // namespace asnmf
