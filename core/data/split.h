#pragma once

#include "core/base/progress.h"
#include "core/data/split_kinds.h"
#include "core/data/training_data.h"

namespace asnmf {

// The full-shared protocol scores every rate up to this one on the pairs that this one leaves for testing.
inline constexpr int kSharedRate = 90;

// How ranking treats an item without training data, of which no model can know anything.
enum class ColdItems {
  Missed,  // It is never a hit, and never a sampled negative, which any model would beat.
  Scored   // Like any other, as in version 1.0.
};

struct SplitSpec {
  Task task = Task::Ranking;
  SplitKind kind = SplitKind::Random;
  int rate = 80;  // Percent; ignored unless usesRate(kind).
  std::uint64_t seed = 0;
  ColdItems coldItems = ColdItems::Missed;
  Seen seen = Seen::Excluded;

  // Whether a training pair can be a candidate and a test pair. Only a cut by time puts a pair on both sides.
  bool allowsSeen() const { return seen == Seen::Allowed && infoOf(kind).usesTimes; }
  // Whether both have the same training and test parts.
  bool cutsLike(const SplitSpec& other) const {
    return task == other.task && kind == other.kind && rate == other.rate && seed == other.seed &&
           allowsSeen() == other.allowsSeen();
  }
  bool operator==(const SplitSpec&) const = default;
};

struct Split {
  SplitSpec spec;
  TrainingData train;
  SparseMatrix test;        // Users × items, in the file's units.
  SparseMatrix sharedTest;  // The last 10%; has no rows where full-shared does not apply.

  // The pairs that new users are folded in from. It has rows only where the split holds out users.
  SparseMatrix newHistories = {};
  Events testEvents = {};  // The rows after the cut of a split by time.

  bool hasNewUsers() const { return newHistories.rows() > 0; }
  // What a model is told of the users that it is scored on. Shifted like train.byUser.
  const SparseMatrix& histories() const { return hasNewUsers() ? newHistories : train.byUser; }
  // What each user's list leaves out.
  const SparseMatrix& hidden() const { return spec.allowsSeen() ? train.noPairs : histories(); }

  // Whether the item can be a hit or a sampled negative.
  bool ranks(Index item) const {
    return (spec.coldItems == ColdItems::Scored && !hasNewUsers()) || !train.byItem.row(item).empty();
  }
  // The items that lists are made of; empty for all of them. What a user is offered must not depend on other
  // new users or on later rows, so it leaves out the items that only those have.
  std::vector<Index> candidateItems() const;
  std::size_t bytes() const {
    return train.bytes() + test.bytes() + sharedTest.bytes() + newHistories.bytes();
  }
};

// Throws Error when the dataset lacks the values, times or test file that the task and split need.
void requireSplittable(const Dataset& dataset, Task task, SplitKind kind);

bool isSplittableByTime(const Dataset& dataset, Task task);

// Also throws Error when either part would be empty.
Split makeSplit(const Dataset& dataset, const SplitSpec& spec, const Progress& progress = {});

// Cuts the events, and then merges each side by itself. The minimums count the earlier side alone. A pair
// that is in training is no test pair, unless seen items are allowed. A second cut is that of the shared test
// part.
Split splitEvents(const Dataset& dataset, const Events& events, const SplitSpec& spec,
                  std::span<const Share> cuts, const Progress& progress = {});

// Moves the pairs that each new user is folded in from, out of split.test.
void separateHistories(Split& split);

}  // namespace asnmf
