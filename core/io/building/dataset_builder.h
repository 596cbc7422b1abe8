#pragma once

#include <span>

#include "core/io/building/listing.h"

namespace asnmf {

RowRules rulesOf(const ImportOptions& options);

// Puts ids in their canonical order, merges repeated pairs and decides which are interactions. The result
// does not depend on the order of the entries. `files` are the training file, then any validation file, then
// any test file; two files are a training and a test file. Some ids may be left without a pair: dropUnusedIds
// removes them. The entries of the files are used up.
Dataset buildDataset(std::span<Listing> files, const ImportOptions& options, const Progress& progress);

}  // namespace asnmf
