#pragma once

#include <map>

#include "core/data/training_data.h"

namespace asnmf::test {

using Ratings = std::vector<std::map<Index, float>>;  // By user.
SparseMatrix sparseOf(Index columns, const Ratings& rows);
TrainingData trainingOf(Task task, Index items, const Ratings& rows);

}  // namespace asnmf::test
