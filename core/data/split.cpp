#include "core/data/split.h"

#include <algorithm>
#include <tuple>

#include "core/base/text.h"

namespace asnmf {
namespace {

constexpr std::uint8_t kTrainingPart = 0;
constexpr std::uint8_t kTestPart = 1;
constexpr std::uint8_t kSharedTestPart = 2;

bool counts(const Dataset& dataset, Task task, std::int64_t entry) {
  return usesValues(task) || dataset.isInteraction[entry] != 0;
}

void requireTimes(const Dataset& dataset, Task task) {
  if (!dataset.timeProblem.isEmpty()) throw ImportQuestion(dataset.timeProblem);
  if (dataset.times.empty()) {
    throw ImportQuestion(QString("%1 has no times, which this split needs.").arg(dataset.name),
                         {{"Use the random split or, if its rows are in the order of time,",
                           {{"time-from-order", QString()}}}});
  }
  std::int64_t missing = 0;
  for (std::int64_t entry = 0; entry < dataset.pairs.entries(); ++entry) {
    missing += counts(dataset, task, entry) && dataset.times[entry] == kNoTime ? 1 : 0;
  }
  if (missing > 0) {
    throw Error(QString("This split needs a time for every pair, and %1 has %2 without one.")
                    .arg(dataset.name, formatCount(missing, "pair")));
  }
}

bool hasSharedTest(const SplitSpec& spec) {
  return sharesTest(spec.kind) && spec.rate <= kSharedRate;
}

PairParts partsOf(const Dataset& dataset, const SplitSpec& spec, const Progress& progress) {
  if (spec.kind == SplitKind::Given) {
    PairParts parts = dataset.inTestFile;
    for (std::int64_t entry = 0; entry < dataset.pairs.entries(); ++entry) {
      if (!counts(dataset, spec.task, entry)) parts[entry] = kNotCounted;
    }
    return parts;
  }
  PairOrder order{dataset.pairs, dataset.users.keys(), dataset.items.keys(), spec.seed};
  if (infoOf(spec.kind).usesTimes) order.times = dataset.times;
  if (!usesValues(spec.task)) order.counts = dataset.isInteraction;
  std::vector<Share> cuts{{spec.rate}};
  if (hasSharedTest(spec)) cuts.push_back({kSharedRate});
  return infoOf(spec.kind).cut(order, cuts, progress);
}

}  // namespace

std::vector<Index> Split::candidateItems() const {
  std::vector<Index> items;
  for (Index item = 0; item < train.items() && hasNewUsers(); ++item) {
    if (ranks(item)) items.push_back(item);
  }
  return items;
}

void requireSplittable(const Dataset& dataset, Task task, SplitKind kind) {
  requireTask(dataset, task);
  if (infoOf(kind).usesTimes) requireTimes(dataset, task);
  if (kind == SplitKind::Given && dataset.inTestFile.empty()) {
    throw ImportQuestion(QString("The given split needs a test file, and %1 has none.").arg(dataset.name),
                         {{"Name one with", {{"test"}}}});
  }
}

Split makeSplit(const Dataset& dataset, const SplitSpec& spec, const Progress& progress) {
  requireSplittable(dataset, spec.task, spec.kind);

  const PairParts parts = partsOf(dataset, spec, progress);
  const auto select = [&](std::uint8_t first, std::uint8_t last) {
    progress.check();
    return dataset.pairs.filtered(
        [&](Index, std::int64_t entry) { return parts[entry] >= first && parts[entry] <= last; });
  };
  Split split{spec,
              TrainingData::from(dataset, spec.task, select(kTrainingPart, kTrainingPart)),
              select(kTestPart, kSharedTestPart),
              {}};
  if (hasSharedTest(spec)) split.sharedTest = select(kSharedTestPart, kSharedTestPart);
  if (infoOf(spec.kind).holdsOutUsers) separateHistories(split);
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
