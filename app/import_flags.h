#pragma once

#include <CLI/CLI.hpp>

#include "core/io/options/import_options.h"

namespace asnmf {

// Adds an option for each of the list. `options` must outlive the parsing.
void addImportFlags(CLI::App& command, ImportOptions& options,
                    const std::vector<ImportOption>& list = importOptionList());

}  // namespace asnmf
