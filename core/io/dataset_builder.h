#pragma once

#include "core/io/listing.h"

namespace asnmf {

// Puts ids in their canonical order, merges repeated pairs and decides which are interactions. The result
// does not depend on the order of the entries. `test` may be null. Some ids may be left without a pair:
// dropUnusedIds removes them.
Dataset buildDataset(const Listing& training, const Listing* test, const ImportOptions& options,
                     const Progress& progress);

}  // namespace asnmf
