#pragma once

#include <map>

#include "core/data/training_data.h"
#include "core/models/factor_model.h"

namespace asnmf::test {

using Ratings = std::vector<std::map<Index, float>>;  // By user.
SparseMatrix sparseOf(Index columns, const Ratings& rows);
// A model that scores by these factors.
FittedPtr fittedOf(Factors factors);
TrainingData trainingOf(Task task, Index items, const Ratings& rows);

}  // namespace asnmf::test
