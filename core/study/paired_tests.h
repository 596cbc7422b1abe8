#pragma once

#include "core/study/results.h"

namespace asnmf {

// Tests every pair of the group's models in every measure, on each user's mean over the repeats that the
// models share. Cells without per-user scores take no part.
GroupTests compareModels(const Study& study, int dataset, const DatasetResults& results, const Group& group,
                         const Progress& progress);

}  // namespace asnmf
