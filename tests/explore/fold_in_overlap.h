#pragma once

#include <algorithm>

#include "core/explore/top_lists.h"

namespace asnmf::test {

// How many of a user's trained top ten come back when their history is given as a new user's: the mean over
// every `step`th user.
inline double foldInOverlap(const Recommender& recommender, Index step) {
  int kept = 0;
  int users = 0;
  for (Index user = 0; user < recommender.data->users(); user += step, ++users) {
    const SparseRow history = recommender.dataset->pairs.row(user);
    KnownValues known;
    for (Index j = 0; j < history.size(); ++j) known[history.indices[j]] = history.values[j];
    const TopList trained = listForUser(recommender, user, {10});
    for (const Suggestion& entry : listForNewcomer(recommender, IdKind::User, known, {10}).entries) {
      kept += static_cast<int>(std::ranges::count(trained.entries, entry.index, &Suggestion::index));
    }
  }
  return static_cast<double>(kept) / users;
}

}  // namespace asnmf::test
