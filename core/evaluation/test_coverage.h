#pragma once

#include "core/data/split.h"
#include "core/evaluation/subsets.h"

namespace asnmf {

// The shares of a test part that cannot tell models apart.
struct TestCoverage {
  // Of the test ratings, those whose user or item has no training data. Of the scored users' test
  // interactions, those whose item has none.
  double untrainedShare = 0;
  // Of the scored users, those with fewer sampled negatives than the protocol asks for.
  double fewNegativesShare = 0;
  SubsetLimits limits = {};
};

// Throws Error when no user has both training and test data.
void requireUsersToScore(const Split& split);

// Also throws Error where every model would get the same meaningless number: when no test item is in
// training, or most users have no item to rank their test items against. Version 1.0's rule for cold items
// allows both.
TestCoverage checkTestCoverage(const Split& split);

}  // namespace asnmf
