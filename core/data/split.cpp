#include "core/data/split.h"

#include <algorithm>
#include <tuple>

#include "core/base/random.h"
#include "core/base/text.h"

namespace asnmf {
namespace {

enum class Part : std::uint8_t { None, Train, Test, SharedTest };

// A pair's place in the order that a split cuts. The position only settles equal hashes.
struct Place {
  std::int64_t time;
  std::uint64_t hash;
  std::int64_t entry;

  bool operator<(const Place& other) const {
    return std::tie(time, hash, entry) < std::tie(other.time, other.hash, other.entry);
  }
};

bool counts(const Dataset& dataset, Task task, std::int64_t entry) {
  return task == Task::Ratings || dataset.isInteraction[entry] != 0;
}

void appendPlaces(const Dataset& dataset, const SplitSpec& spec, Index user, std::vector<Place>& places) {
  const std::uint64_t userKey = keyOf(spec.seed, purpose("split"), dataset.users.keys()[user]);
  for (std::int64_t entry = dataset.pairs.offsets[user]; entry < dataset.pairs.offsets[user + 1]; ++entry) {
    if (!counts(dataset, spec.task, entry)) continue;
    places.push_back({spec.kind == SplitKind::Random ? 0 : dataset.times[entry],
                      keyOf(userKey, dataset.items.keys()[dataset.pairs.indices[entry]]), entry});
  }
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

void cutAtRate(const Dataset& dataset, const SplitSpec& spec, const Progress& progress,
               std::vector<Part>& parts) {
  std::vector<Place> places;
  places.reserve(dataset.pairs.entries());
  for (Index user = 0; user < dataset.users.size(); ++user) {
    progress.check();
    appendPlaces(dataset, spec, user, places);
  }
  const auto cut = [&](int rate) { return places.begin() + std::ssize(places) * rate / 100; };
  const auto firstTest = cut(spec.rate);
  const auto firstShared = spec.rate <= kSharedRate ? cut(kSharedRate) : places.end();
  std::nth_element(places.begin(), firstTest, places.end());
  progress.check();
  std::nth_element(firstTest, firstShared, places.end());
  for (auto place = places.begin(); place != places.end(); ++place) {
    parts[place->entry] = place < firstTest     ? Part::Train
                          : place < firstShared ? Part::Test
                                                : Part::SharedTest;
  }
}

void leaveLast(const Dataset& dataset, const SplitSpec& spec, std::vector<Part>& parts) {
  std::vector<Place> places;
  for (Index user = 0; user < dataset.users.size(); ++user) {
    places.clear();
    appendPlaces(dataset, spec, user, places);
    for (const Place& place : places) parts[place.entry] = Part::Train;
    if (!places.empty()) parts[std::max_element(places.begin(), places.end())->entry] = Part::Test;
  }
}

template <class Predicate>
Split holdOut(const TrainingData& training, SplitKind kind, std::uint64_t seed, const Predicate& isHeldOut) {
  Split split{{training.task, kind, 90, seed},
              training.with(training.byUser.filtered(
                  [&](Index user, std::int64_t entry) { return !isHeldOut(user, entry); })),
              training.byUser.filtered(isHeldOut),
              {}};
  for (float& value : split.test.values) value += training.offset();
  return split;
}

void takeGiven(const Dataset& dataset, Task task, std::vector<Part>& parts) {
  for (std::int64_t entry = 0; entry < dataset.pairs.entries(); ++entry) {
    if (counts(dataset, task, entry))
      parts[entry] = dataset.inTestFile[entry] != 0 ? Part::Test : Part::Train;
  }
}

}  // namespace

void requireSplittable(const Dataset& dataset, Task task, SplitKind kind) {
  requireTask(dataset, task);
  if (kind == SplitKind::Time || kind == SplitKind::LeaveLast) requireTimes(dataset, task);
  if (kind == SplitKind::Given && dataset.inTestFile.empty()) {
    throw ImportQuestion(QString("The given split needs a test file, and %1 has none.").arg(dataset.name),
                         {{"Name one with", {{"test"}}}});
  }
}

Split makeSplit(const Dataset& dataset, const SplitSpec& spec, const Progress& progress) {
  requireSplittable(dataset, spec.task, spec.kind);

  std::vector<Part> parts(dataset.pairs.entries(), Part::None);
  if (usesRate(spec.kind)) {
    cutAtRate(dataset, spec, progress, parts);
  } else if (spec.kind == SplitKind::LeaveLast) {
    leaveLast(dataset, spec, parts);
  } else {
    takeGiven(dataset, spec.task, parts);
  }

  const auto select = [&](Part first, Part last) {
    progress.check();
    return dataset.pairs.filtered(
        [&](Index, std::int64_t entry) { return parts[entry] >= first && parts[entry] <= last; });
  };
  Split split{spec,
              TrainingData::from(dataset, spec.task, select(Part::Train, Part::Train)),
              select(Part::Test, Part::SharedTest),
              {}};
  if (usesRate(spec.kind) && spec.rate <= kSharedRate)
    split.sharedTest = select(Part::SharedTest, Part::SharedTest);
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

Split makeValidationSplit(const TrainingData& training, std::uint64_t seed, int fold) {
  const SparseMatrix& pairs = training.byUser;
  return holdOut(training, SplitKind::Random, seed, [&](Index user, std::int64_t entry) {
    const std::uint64_t itemKey = training.itemKeys[pairs.indices[entry]];
    return std::cmp_equal(keyOf(seed, purpose("validation"), training.userKeys[user], itemKey) % 10, fold);
  });
}

Split makeValidationSplit(const Dataset& dataset, const TrainingData& training, SplitKind kind,
                          std::uint64_t seed) {
  if (validationKind(kind) == SplitKind::Random) return makeValidationSplit(training, seed);

  const SplitSpec spec{training.task, kind, 90, seed};
  std::vector<Place> places;
  std::vector<bool> heldOut(training.byUser.entries());
  for (Index user = 0; user < training.users(); ++user) {
    std::vector<Place> own;
    appendPlaces(dataset, spec, user, own);
    const SparseRow trained = training.byUser.row(user);
    std::erase_if(own,
                  [&](const Place& place) { return !trained.contains(dataset.pairs.indices[place.entry]); });
    for (std::int64_t entry = training.byUser.offsets[user]; Place & place : own) place.entry = entry++;
    if (kind == SplitKind::Time) {
      places.insert(places.end(), own.begin(), own.end());
    } else if (own.size() > 1) {
      heldOut[std::max_element(own.begin(), own.end())->entry] = true;
    }
  }
  const auto firstLate = places.begin() + std::ssize(places) * spec.rate / 100;
  std::nth_element(places.begin(), firstLate, places.end());
  for (const Place& place : std::span(firstLate, places.end())) heldOut[place.entry] = true;
  return holdOut(training, kind, seed, [&](Index, std::int64_t entry) { return heldOut[entry]; });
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
