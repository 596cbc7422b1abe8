#pragma once

#include "core/base/progress.h"
#include "core/data/training_data.h"

namespace asnmf {

enum class SplitKind { Random, LeaveLast, Time, Given };

constexpr bool usesRate(SplitKind kind) {
  return kind == SplitKind::Random || kind == SplitKind::Time;
}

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

  // Whether both have the same training and test parts.
  bool cutsLike(const SplitSpec& other) const {
    return task == other.task && kind == other.kind && rate == other.rate && seed == other.seed;
  }
  bool operator==(const SplitSpec&) const = default;
};

struct Split {
  SplitSpec spec;
  TrainingData train;
  SparseMatrix test;        // Users × items, in the file's units.
  SparseMatrix sharedTest;  // The last 10%; has no rows where full-shared does not apply.

  // Whether the item can be a hit or a sampled negative.
  bool ranks(Index item) const {
    return spec.coldItems == ColdItems::Scored || !train.byItem.row(item).empty();
  }
  std::size_t bytes() const { return train.bytes() + test.bytes() + sharedTest.bytes(); }
};

// Throws Error when the dataset lacks the values, times or test file that the task and split need.
void requireSplittable(const Dataset& dataset, Task task, SplitKind kind);

// Also throws Error when either part would be empty.
Split makeSplit(const Dataset& dataset, const SplitSpec& spec, const Progress& progress = {});

// Holds out a random 10% of a training part as `test`, for choosing settings. Folds 0 to 9 do not overlap.
Split makeValidationSplit(const TrainingData& training, std::uint64_t seed, int fold = 0);

// How the validation part of a split of this kind is cut: as its test part was, where that is by time.
constexpr SplitKind validationKind(SplitKind kind) {
  return kind == SplitKind::Given ? SplitKind::Random : kind;
}

// `training` is a part of `dataset`, which gives its times. Holds out a random tenth, the latest tenth, or
// each user's latest pair.
Split makeValidationSplit(const Dataset& dataset, const TrainingData& training, SplitKind kind,
                          std::uint64_t seed);

// Drops the test pairs of all but about `most` users, drawn at random, to make scoring quick.
void sampleTestUsers(Split& split, Index most);

}  // namespace asnmf
