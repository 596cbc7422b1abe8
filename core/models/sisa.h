#pragma once

#include "core/models/model.h"

namespace asnmf {

inline constexpr int kShards = 5;

// The shard, from 0, that trains on this user. It depends on the user's id alone.
int shardOf(const TrainingData& data, Index user);

// The same catalogue and scale without the user's entries.
TrainingData withoutUser(const TrainingData& data, Index user);

// Retrains only the user's shard. `fit` is SISA's on `data` with this seed. The result equals, bit for bit, a
// fit on withoutUser(data, user) with fit.settings and the same rank and seed.
Factors forgetUser(const TrainingData& data, const Factors& fit, Index user, std::uint64_t seed,
                   const Progress& progress = {});

}  // namespace asnmf
