#include "core/evaluation/test_coverage.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/tasks.h"
#include "core/kernels/dense.h"

namespace asnmf {

void requireUsersToScore(const Split& split) {
  if (!scoredUsers(split).empty()) return;
  throw Error(QString("No user has both training and test data, so nobody can be scored. %1")
                  .arg(split.spec.kind == SplitKind::Given
                           ? "Check that both files use the same user ids, in the same column."
                       : split.spec.kind == SplitKind::Time
                           ? "The latest rows are all from new users. Lower the training rate, or split each "
                             "user's rows by time."
                           : "Users need at least one pair on each side of the split."));
}

TestCoverage checkTestCoverage(const Split& split) {
  requireUsersToScore(split);
  const std::vector<Index> users = scoredUsers(split);
  const NegativeSampler sampler(split);
  std::int64_t tested = 0;
  std::int64_t trained = 0;
  Index withFewNegatives = 0;
  Index withoutNegatives = 0;
  for (const Index user : users) {
    tested += split.test.row(user).size();
    trained += std::ranges::count_if(split.test.row(user).indices,
                                     [&](Index item) { return !split.train.byItem.row(item).empty(); });
    const Index negatives = sampler.candidates(user);
    withFewNegatives += negatives < kSampledNegatives ? 1 : 0;
    withoutNegatives += negatives == 0 ? 1 : 0;
  }

  const bool refuses = split.spec.coldItems == ColdItems::Missed;
  if (refuses && trained == 0) {
    throw Error(
        QString("No test item is in training, so there is nothing that a model could get right. %1")
            .arg(split.spec.kind == SplitKind::Given
                     ? "Check that both files write the item ids alike: 7 and 007 are different items."
                     : "Check that the right column was taken as the item."));
  }
  if (split.train.lowest == split.train.highest)
    throw Error(
        QString("Every training value is %1, so there are no ratings to learn from. Use the ranking task.")
            .arg(split.train.lowest));
  if (!infoOf(split.train.task).ranksItems)
    return {static_cast<double>(split.test.entries() - trained) / split.test.entries(), 0,
            SubsetLimits::of(split, occupiedRows(split.test))};
  if (refuses && 2 * withoutNegatives > std::ssize(users)) {
    throw ImportQuestion(
        QString("%1 of %2 have an interaction with every item, so there are no negatives and any ranking of "
                "them is perfect.")
            .arg(formatCount(withoutNegatives), formatCount(std::ssize(users), "scored user")),
        {{"Predict the values with the ratings task, or count only the high ones as interactions with",
          {{"min-value"}}}});
  }
  return {static_cast<double>(tested - trained) / tested,
          static_cast<double>(withFewNegatives) / std::ssize(users), SubsetLimits::of(split, users)};
}

}  // namespace asnmf
