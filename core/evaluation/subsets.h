#pragma once

#include <array>

#include "core/data/split.h"
#include "core/evaluation/metrics.h"

namespace asnmf {

// The boundaries between the subsets of a split's users and test items. Equal counts stay together, so a
// quarter may hold more or fewer than a quarter of the users, or nobody.
struct SubsetLimits {
  Index shortestHistory = 0;
  std::array<Index, kQuarters> longestHistory{};  // Of each quarter of the users.
  Index leastHeadCount = 0;  // The head is the most popular items that hold half the training pairs.

  // `users` are those who are scored, and there is one at least.
  static SubsetLimits of(const Split& split, const std::vector<Index>& users);

  Subset ofUser(const Split& split, Index user) const;
  Subset ofItem(const Split& split, Index item) const;
};

}  // namespace asnmf
