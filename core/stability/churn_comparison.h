#pragma once

#include "core/study/results.h"

namespace asnmf {

// The churn of one group's models after one kind of refit, at one K. It covers the models that have any
// measured, on the repeats that those share.
class ChurnComparison {
 public:
  ChurnComparison(const Study& study, int dataset, const DatasetResults& results, const Group& group,
                  Refit refit, int k);

  const std::vector<int>& seeds() const { return seeds_; }
  // Over the repeats.
  std::optional<Estimate> estimate(const QString& model) const;
  // The fewest that a repeat's mean is over.
  Index users(const QString& model) const;

  // Paired t tests of every pair, on each user's mean over the repeats, with Holm's correction. They treat
  // the refits as given: other refits would move all users together. Their `measure` is not set.
  GroupTests tests() const;

 private:
  bool hasOneTestPart_;
  QStringList models_;
  std::vector<int> seeds_;
  std::map<QString, std::map<int, const ListChurn*>> bySeed_;
};

}  // namespace asnmf
