#pragma once

#include <CLI/CLI.hpp>

#include "core/io/options/import_options.h"

namespace asnmf {

// Adds an option for each of importOptionList(). `options` must outlive the parsing.
void addImportFlags(CLI::App& command, ImportOptions& options);

}  // namespace asnmf
