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
  split.testEvents = training.events;
  for (float& value : split.test.values) value += training.offset();
  if (infoOf(kind).holdsOutUsers) separateHistories(split);
  return split;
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
    const SparseMatrix listed = dataset.pairs.filtered(
        [&](Index, std::int64_t entry) { return dataset.inValidationFile[entry] != 0; });
    return holdOut(training, spec.kind, spec.seed, [&](Index user, std::int64_t entry) {
      return listed.row(user).contains(training.byUser.indices[entry]);
    });
  }
  const SplitKind kind = spec.kind == SplitKind::Given ? SplitKind::Random : spec.kind;
  if (kind == SplitKind::Random && percent == 0) return makeValidationSplit(training, spec.seed);

  const Share remaining = remainingShare(dataset, training, spec, percent);
  if (infoOf(kind).usesTimes) {
    requireSplittable(dataset, spec.task, kind);
    return splitEvents(dataset, training.events,
                       {spec.task, kind, 90, spec.seed, spec.coldItems, training.seen}, {&remaining, 1});
  }
  const PairParts parts = infoOf(kind).cut({training.byUser, training.userKeys, training.itemKeys, spec.seed},
                                           {&remaining, 1}, {});
  return holdOut(training, kind, spec.seed, [&](Index, std::int64_t entry) { return parts[entry] != 0; });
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
