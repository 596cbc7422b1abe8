#pragma once

#include "core/base/progress.h"
#include "core/data/split.h"

namespace asnmf {

// A file's user,item,score rows, as users × items. For ranking, only each user's order is kept. Throws Error
// when a row is wrong, or it is in doubt what a column holds.
SparseMatrix readScoreTable(const QString& path, const Dataset& dataset, const Split& split,
                            const Progress& progress);

}  // namespace asnmf
