#pragma once

#include "core/base/progress.h"
#include "core/data/dataset.h"

namespace asnmf {

// Removes users and items with too few interactions until none is left (the k-core). Those of a test file do
// not count, so that it has no say in what is trained on. Dataset::unmerged keeps what is removed.
void filterByActivity(Dataset& dataset, int minPerUser, int minPerItem, const Progress& progress);

// Removes users and items that have no pair.
void dropUnusedIds(Dataset& dataset);

}  // namespace asnmf
