#include "core/data/validation_split.h"

#include <algorithm>
#include <utility>

#include "core/base/random.h"

namespace asnmf {
namespace {

template <class Predicate>
Split holdOut(const TrainingData& training, SplitKind kind, std::uint64_t seed, const Predicate& isHeldOut) {
  Split split{{training.task, kind, 90, seed},
              training.with(training.byUser.filtered(
                  [&](Index user, std::int64_t entry) { return !isHeldOut(user, entry); })),
              training.byUser.filtered(isHeldOut),
              {}};
  for (float& value : split.test.values) value += training.offset();
  if (infoOf(kind).holdsOutUsers) separateHistories(split);
  return split;
}

// The entries of `column`, which runs parallel to dataset.pairs, that belong to training pairs.
template <class Cell>
std::vector<Cell> trainingCells(const Dataset& dataset, const TrainingData& training,
                                const std::vector<Cell>& column) {
  std::vector<Cell> cells;
  cells.reserve(training.byUser.entries());
  for (Index user = 0; user < training.users(); ++user) {
    std::int64_t entry = dataset.pairs.offsets[user];
    for (const Index item : training.byUser.row(user).indices) {
      while (dataset.pairs.indices[entry] != item) ++entry;
      cells.push_back(column[entry]);
    }
  }
  return cells;
}

// What stays for training.
Share remainingShare(const Dataset& dataset, const TrainingData& training, const SplitSpec& spec,
                     int percent) {
  if (percent == 0) return {90};
  if (usesRate(spec.kind)) return {spec.rate - percent, spec.rate};
  const std::int64_t all = usesValues(spec.task) ? dataset.pairs.entries() : dataset.interactions();
  const std::int64_t remaining = training.byUser.entries() - all * percent / 100;
  if (remaining <= 0)
    throw Error(QString("A validation part of %1% of %2 leaves nothing to train on.")
                    .arg(QString::number(percent), dataset.name));
  return {remaining, training.byUser.entries()};
}

}  // namespace

Split makeValidationSplit(const TrainingData& training, std::uint64_t seed, int fold) {
  const SparseMatrix& pairs = training.byUser;
  return holdOut(training, SplitKind::Random, seed, [&](Index user, std::int64_t entry) {
    const std::uint64_t itemKey = training.itemKeys[pairs.indices[entry]];
    return std::cmp_equal(keyOf(seed, purpose("validation"), training.userKeys[user], itemKey) % 10, fold);
  });
}

Split makeValidationSplit(const Dataset& dataset, const TrainingData& training, const SplitSpec& spec,
                          int percent) {
  if (spec.kind == SplitKind::Given && !dataset.inValidationFile.empty()) {
    const auto listed = trainingCells(dataset, training, dataset.inValidationFile);
    return holdOut(training, spec.kind, spec.seed,
                   [&](Index, std::int64_t entry) { return listed[entry] != 0; });
  }
  const SplitKind kind = spec.kind == SplitKind::Given ? SplitKind::Random : spec.kind;
  if (kind == SplitKind::Random && percent == 0) return makeValidationSplit(training, spec.seed);

  const auto times =
      infoOf(kind).usesTimes ? trainingCells(dataset, training, dataset.times) : std::vector<std::int64_t>();
  const Share remaining = remainingShare(dataset, training, spec, percent);
  const auto parts = infoOf(kind).cut(
      {training.byUser, training.userKeys, training.itemKeys, spec.seed, times}, {&remaining, 1}, {});
  // A split without a rate would take a user's only training pair.
  const bool keepsOnlyPair = !usesRate(kind);
  return holdOut(training, kind, spec.seed, [&](Index user, std::int64_t entry) {
    return parts[entry] != 0 && (!keepsOnlyPair || training.byUser.row(user).size() > 1);
  });
}

void sampleTestUsers(Split& split, Index most) {
  const Index tested = split.test.nonEmptyRows();
  if (tested <= most) return;
  split.test = split.test.filtered([&](Index user, std::int64_t) {
    return Random(keyOf(split.spec.seed, purpose("scored users"), split.train.userKeys[user])).below(tested) <
           most;
  });
}

}  // namespace asnmf
