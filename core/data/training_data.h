#pragma once

#include "core/data/pair_rows.h"

namespace asnmf {

// Whether a list may hold the items that its user already has.
enum class Seen { Excluded, Allowed };

// All that a model may see. Rows and columns keep the dataset's indices, so some may be empty.
struct TrainingData {
  Task task = Task::Ranking;
  SparseMatrix byUser;  // Ranking: all ones. Ratings: value − offset, which is never negative.
  SparseMatrix byItem;  // Its transpose.
  std::vector<std::uint64_t> userKeys;
  std::vector<std::uint64_t> itemKeys;

  // The rating scale seen in training, in the file's units; 0 to 1 for ranking.
  float lowest = 0;
  float highest = 1;
  // The rows before the cut of a split by time, or all that have a time for a model that is to be used. A
  // model takes those of the pairs in `byUser`.
  Events events = {};
  Seen seen = Seen::Excluded;
  SparseMatrix noPairs = {};  // As large as `byUser`, and empty.
  PairRows rows = {};         // To hand the pairs to a user's program.

  // What each user's list leaves out.
  const SparseMatrix& hidden() const { return seen == Seen::Allowed ? noPairs : byUser; }
  float offset() const { return std::min(lowest, 0.0F); }

  Index users() const { return byUser.rows(); }
  Index items() const { return byItem.rows(); }
  std::size_t bytes() const { return byUser.bytes() + byItem.bytes(); }

  // `pairs` are in the file's units.
  static TrainingData from(const Dataset& dataset, Task task, SparseMatrix pairs, Events events = {},
                           Seen seen = Seen::Excluded);

  // The same task, scale and catalogue with other entries, which are already shifted like `byUser`.
  TrainingData with(SparseMatrix entries) const;
};

// Every pair that counts for the task, for a model that is to be used rather than tested.
TrainingData allTrainingData(const Dataset& dataset, Task task, Seen seen = Seen::Excluded);

// Throws Error when the dataset cannot serve the task.
void requireTask(const Dataset& dataset, Task task);

}  // namespace asnmf
