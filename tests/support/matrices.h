#pragma once

#include <map>
#include <optional>

#include "core/data/split.h"
#include "core/models/factor_model.h"

namespace asnmf::test {

using Ratings = std::vector<std::map<Index, float>>;  // By user.
SparseMatrix sparseOf(Index columns, const Ratings& rows);
// A model that scores by these factors.
FittedPtr fittedOf(Factors factors);
TrainingData trainingOf(Task task, Index items, const Ratings& rows);

// Trains and tests on these rows.
Split splitOf(Index items, const Ratings& train, const Ratings& test, Task task = Task::Ranking);
// A model that gives every user these scores, by item.
FittedPtr scoringAlike(Index users, const std::vector<float>& scores);

bool isPartOf(const SparseMatrix& part, const SparseMatrix& whole);
// When a user's pairs in `part` happened, ascending. Without a user, everybody's.
std::vector<std::int64_t> timesOf(const Dataset& dataset, const SparseMatrix& part,
                                  std::optional<Index> user = {});

}  // namespace asnmf::test
