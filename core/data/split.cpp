#include "core/data/split.h"

#include <algorithm>
#include <functional>

#include "core/base/text.h"
#include "core/data/k_core.h"

namespace asnmf {
namespace {

constexpr std::uint8_t kTrainingPart = 0;
constexpr std::uint8_t kTestPart = 1;
constexpr std::uint8_t kSharedTestPart = 2;

std::int64_t untimedRows(const Dataset& dataset, Task task) {
  std::int64_t missing = 0;
  const Dataset& rows = dataset.rows();
  for (std::int64_t row = 0; row < rows.pairs.entries(); ++row)
    missing += rows.counts(task, row) && rows.times[row] == kNoTime ? 1 : 0;
  return missing;
}

bool hasOneTime(const Dataset& dataset) {
  const Dataset& rows = dataset.rows();
  const auto areEqual = [](const auto& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  };
  return areEqual(rows.times) && areEqual(rows.nanoseconds);
}

void requireTimes(const Dataset& dataset, Task task) {
  if (!dataset.timeProblem.isEmpty()) throw ImportQuestion(dataset.timeProblem);
  if (dataset.times.empty()) {
    throw ImportQuestion(QString("%1 has no times, which this split needs.").arg(dataset.name),
                         {{"Use the random split or, if its rows are in the order of time,",
                           {{"time-from-order", QString()}}}});
  }
  if (const std::int64_t missing = untimedRows(dataset, task); missing > 0) {
    throw ImportQuestion(QString("This split needs a time for every row, and %1 has %2 without one.")
                             .arg(dataset.name, formatCount(missing, "row")),
                         {{"To leave them out, use", {{"skip-untimed", QString()}}}});
  }
  if (hasOneTime(dataset))
    throw Error(
        QString("All rows of %1 have the same time, so they cannot be split by time.").arg(dataset.name));
}

Split splitPairs(const Dataset& dataset, const SplitSpec& spec, std::span<const Share> cuts,
                 const Progress& progress) {
  PairOrder order{dataset.pairs, dataset.users.keys(), dataset.items.keys(), spec.seed};
  if (!usesValues(spec.task)) order.counts = dataset.isInteraction;
  const PairParts parts =
      spec.kind == SplitKind::Given ? dataset.inTestFile : infoOf(spec.kind).cut(order, cuts, progress);
  const auto select = [&](std::uint8_t first, std::uint8_t last) {
    progress.check();
    return dataset.pairs.filtered([&](Index, std::int64_t entry) {
      return parts[entry] >= first && parts[entry] <= last && dataset.counts(spec.task, entry);
    });
  };
  Split split{spec,
              TrainingData::from(dataset, spec.task, select(kTrainingPart, kTrainingPart)),
              select(kTestPart, kSharedTestPart),
              {}};
  if (cuts.size() > 1) split.sharedTest = select(kSharedTestPart, kSharedTestPart);
  if (infoOf(spec.kind).holdsOutUsers) separateHistories(split);
  return split;
}

template <class Predicate>
SparseMatrix pairsWhere(const SparseMatrix& pairs, const Predicate& keep) {
  return pairs.filtered([&](Index user, std::int64_t entry) { return keep(user, pairs.indices[entry]); });
}

}  // namespace

std::vector<Index> Split::candidateItems() const {
  std::vector<Index> items;
  for (Index item = 0; item < train.items() && (hasNewUsers() || infoOf(spec.kind).usesTimes); ++item) {
    if (ranks(item)) items.push_back(item);
  }
  return items;
}

Split splitEvents(const Dataset& dataset, const Events& events, const SplitSpec& spec,
                  std::span<const Share> cuts, const Progress& progress) {
  const PairParts parts = events.cut(spec.kind, spec.task, spec.seed, cuts, progress);
  Events earlier = events.within(parts, kTrainingPart, kTrainingPart);
  Events later = events.within(parts, kTestPart, kSharedTestPart);
  SparseMatrix train = earlier.merged(spec.task, progress);
  SparseMatrix test = pairsWhere(later.merged(spec.task, progress), [&](Index user, Index item) {
    return spec.allowsSeen() || !train.row(user).contains(item);
  });
  if (dataset.rules.hasMinimums()) {
    const KCore core(earlier.merged(Task::Ranking, progress), dataset.rules, progress);
    for (SparseMatrix* part : {&train, &test})
      *part = pairsWhere(*part, [&](Index user, Index item) { return core.holds(user, item); });
  }
  SparseMatrix sharedTest;
  if (cuts.size() > 1) {
    const SparseMatrix known = events.within(parts, kTrainingPart, kTestPart).merged(spec.task, progress);
    const SparseMatrix last =
        events.within(parts, kSharedTestPart, kSharedTestPart).merged(spec.task, progress);
    sharedTest = pairsWhere(test, [&](Index user, Index item) {
      return last.row(user).contains(item) && (spec.allowsSeen() || !known.row(user).contains(item));
    });
  }
  return {spec,
          TrainingData::from(dataset, spec.task, std::move(train), std::move(earlier), spec.seen),
          std::move(test),
          std::move(sharedTest),
          {},
          std::move(later)};
}

void requireSplittable(const Dataset& dataset, Task task, SplitKind kind) {
  requireTask(dataset, task);
  if (infoOf(kind).usesTimes) requireTimes(dataset, task);
  if (kind == SplitKind::Given && dataset.inTestFile.empty()) {
    throw ImportQuestion(QString("The given split needs a test file, and %1 has none.").arg(dataset.name),
                         {{"Name one with", {{"test"}}}});
  }
}

bool isSplittableByTime(const Dataset& dataset, Task task) {
  return dataset.timeProblem.isEmpty() && !dataset.times.empty() && untimedRows(dataset, task) == 0 &&
         !hasOneTime(dataset);
}

Split makeSplit(const Dataset& dataset, const SplitSpec& spec, const Progress& progress) {
  requireSplittable(dataset, spec.task, spec.kind);

  std::vector<Share> cuts{{usesRate(spec.kind) ? spec.rate : 0}};
  if (sharesTest(spec.kind) && spec.rate <= kSharedRate) cuts.push_back({kSharedRate});
  Split split = infoOf(spec.kind).usesTimes ? splitEvents(dataset, Events(dataset), spec, cuts, progress)
                                            : splitPairs(dataset, spec, cuts, progress);
  if (spec.kind == SplitKind::Given && split.test.entries() == 0) {
    throw Error(
        QString("The test file of %1 leaves nothing to test on. %2")
            .arg(dataset.name, std::ranges::count(dataset.inTestFile, 1) == 0
                                   ? "All its pairs are also in the training file, or were filtered out."
                                   : "None of its new pairs counts as an interaction."));
  }
  if (split.train.byUser.entries() == 0 || split.test.entries() == 0) {
    throw Error(QString("%1 is too small for this split: it leaves %2 for training and %3 for testing.")
                    .arg(dataset.name, formatCount(split.train.byUser.entries(), "pair"),
                         formatCount(split.test.entries())));
  }
  return split;
}

void separateHistories(Split& split) {
  const PairParts parts = cutEachUser(
      {split.test, split.train.userKeys, split.train.itemKeys, split.spec.seed}, {&kHistoryShare, 1});
  split.newHistories = split.test.filtered([&](Index, std::int64_t entry) { return parts[entry] == 0; });
  for (float& value : split.newHistories.values)
    value = usesValues(split.train.task) ? value - split.train.offset() : 1;
  split.test = split.test.filtered([&](Index, std::int64_t entry) { return parts[entry] != 0; });
}

}  // namespace asnmf
