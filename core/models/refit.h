#pragma once

#include "core/models/factorisation_settings.h"

namespace asnmf {

// The leave-out refit. An ordinary fit learns an item from users whose rows already hold it, so with short
// histories it learns to repeat its input. This deals the pairs into folds, folds every user in once without
// each fold, and learns each item again from the rows that were built without it.
Matrix refitItems(const TrainingData& data, const Matrix& users, const Matrix& items,
                  const FactorisationSettings& settings, std::uint64_t key, const Progress& progress);

// The peak memory that it needs.
double refitBytes(Index users, Index items, std::int64_t pairs, int rank);

}  // namespace asnmf
