#pragma once

#include "core/data/split.h"
#include "core/models/fitted_model.h"

namespace asnmf {

// A model known only by a table of scores.
class ListedScorer : public Scorer {
 public:
  // `scores` is users × items. With `topLists`, a user's unlisted items are known to rank below the listed
  // ones. Without, a ranking is known only for a user who has a score for every candidate with training data:
  // a table of test items and sampled negatives would otherwise pass for a very good top list.
  ListedScorer(const Split& split, SparseMatrix scores, bool topLists);

  void score(std::span<ScoreRequest> requests, const Progress& progress) const override;
  // Ties go by id, whatever the order of query.candidates.
  void topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const override;
  int listLength() const override { return listLength_; }

 private:
  const TrainingData& data_;
  SparseMatrix scores_;
  bool topLists_;
  int listLength_ = 0;
};

}  // namespace asnmf
