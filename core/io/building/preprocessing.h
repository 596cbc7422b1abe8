#pragma once

#include "core/data/dataset.h"
#include "core/io/options/import_options.h"

namespace asnmf {

// Adds to Dataset::preprocessing and Dataset::warnings what happened between the rows and the pairs.
void describePreprocessing(Dataset& dataset, const ImportOptions& options);

// The same for the minimum interactions, after they have been applied to this many users and items.
void describeMinimums(Dataset& dataset, const ImportOptions& options, Index usersBefore, Index itemsBefore);

}  // namespace asnmf
