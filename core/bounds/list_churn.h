#pragma once

#include <QByteArray>

#include "core/models/fitted_model.h"

namespace asnmf {

// For each K and user, the share of the user's top K under `before` that is not in their top K under `after`.
// Both lists leave out the user's row of `hidden`, and hold only `candidates`, if any are given. It is NaN
// for a user without a history or without an item left to recommend, and where a list is cut short.
std::vector<std::vector<double>> churnByUser(const Scorer& before, const Scorer& after,
                                             const SparseMatrix& histories, const SparseMatrix& hidden,
                                             std::span<const Index> candidates, const std::vector<int>& ks,
                                             const Progress& progress = {});

// Paired tests of churn use every j-th user, with the smallest j that leaves at most this many.
inline constexpr int kMostPairedUsers = 10'000;

// The share of a top K that changes after one refit.
struct ListChurn {
  double mean = 0;
  Index users = 0;         // 0 in a study of asnmf 1.1 or earlier, which also has no `packed`.
  QByteArray packed = {};  // pairedUsers(), compressed.

  // Of one row of churnByUser(), in which some user has a value.
  static ListChurn of(const std::vector<double>& byUser);
  // NaN for one who has no list.
  std::vector<float> pairedUsers() const;

  bool operator==(const ListChurn&) const = default;
};

}  // namespace asnmf
