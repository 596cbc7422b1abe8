#include "core/study/paired_tests.h"

#include <algorithm>
#include <cmath>

#include "core/base/random.h"
#include "core/kernels/parallel.h"
#include "core/study/fields.h"

namespace asnmf {
namespace {

class GroupComparer {
 public:
  GroupComparer(const Study& study, int dataset, const DatasetResults& results, const Group& group)
      : results_(results), fingerprint_(groupFingerprint(study, dataset, results.facts, group)) {
    for (const CellKey& key : cellsOf(study, dataset, group)) {
      if (const CellResult* cell = results.current(key)) runs_[key.model].add(*cell);
    }
    for (const auto& entry : runs_) {
      for (const Measure& measure : entry.second.measures) {
        if (!seeds_.contains(measure)) seeds_[measure] = results.sharedSeeds(study, dataset, group, measure);
      }
    }
    QStringList models = study.allModelNames(dataset);
    models.removeIf([&](const QString& model) { return !runs_.contains(model); });
    for (int a = 0; a < models.size(); ++a) {
      for (int b = a + 1; b < models.size(); ++b)
        pairs_.push_back({models[a], models[b], keyOfPair(runs_[models[a]], runs_[models[b]], seeds_)});
    }
  }

  // Of the pairs that have per-user scores.
  GroupTests computed(const Progress& progress) const {
    std::vector<Measure> listed;
    listed.reserve(seeds_.size());
    for (const auto& entry : seeds_) listed.push_back(entry.first);
    std::vector<std::vector<Comparison>> families(listed.size());
    forEachChunk(listed.size(), 1, progress, [&](std::size_t position, std::size_t) {
      families[position] = familyOf(listed[position], progress);
    });
    GroupTests tests;
    for (const std::vector<Comparison>& family : families)
      tests.comparisons.insert(tests.comparisons.end(), family.begin(), family.end());
    return tests;
  }

  // A pair that has none there or in the store gets an empty entry, since there is nothing more to wait for.
  void putInto(ResultStore& store, const GroupTests& tests) const {
    std::map<std::pair<QString, QString>, GroupTests> byPair;
    for (const Comparison& test : tests.comparisons)
      byPair[std::minmax(test.first, test.second)].comparisons.push_back(test);
    for (const Pair& pair : pairs_) {
      const GroupTests& own = byPair[std::minmax(pair.first, pair.second)];
      PairTests ofPair{pair.key};
      for (const Comparison& test : own.comparisons)
        ofPair.comparisons.push_back(own.between(pair.first, pair.second, test.measure).value_or(test));
      if (!ofPair.comparisons.empty() || !store.find<PairTests>(pair.key))
        store.put(std::make_shared<const Result>(std::move(ofPair)));
    }
  }

  std::optional<GroupTests> stored() const {
    GroupTests tests{fingerprint_, {}};
    std::map<Measure, std::vector<Comparison>> families;
    for (const Pair& pair : pairs_) {
      const auto ofPair = results_.store.find<PairTests>(pair.key);
      if (!ofPair) return std::nullopt;
      tests.pairKeys.push_back(pair.key);
      for (Comparison test : ofPair->comparisons) {
        test.first = pair.first;
        test.second = pair.second;
        families[test.measure].push_back(test);
      }
    }
    for (auto& [measure, family] : families) {
      applyHolmCorrection(family);
      tests.comparisons.insert(tests.comparisons.end(), family.begin(), family.end());
    }
    return tests;
  }

 private:
  struct Pair {
    QString first;
    QString second;
    std::uint64_t key;
  };

  // A model's per-user values for each shared seed; empty for a repeat that it lacks.
  using Repeats = std::vector<std::vector<float>>;

  Repeats repeatsOf(const QString& model, const Measure& measure) const {
    const std::map<int, const CellResult*>& bySeed = runs_.at(model).bySeed;
    Repeats repeats;
    for (const int seed : seeds_.at(measure)) {
      const bool has = bySeed.contains(seed) && bySeed.at(seed)->scores.contains(measure);
      repeats.push_back(has ? bySeed.at(seed)->userScores(measure) : std::vector<float>());
    }
    return repeats;
  }

  // Each user's mean difference over the repeats in which they were scored.
  std::vector<double> userDifferences(const Repeats& first, const Repeats& second) const {
    std::vector<double> differences;
    differences.reserve(results_.facts.users);
    for (Index user = 0; user < results_.facts.users; ++user) {
      double sum = 0;
      int count = 0;
      for (std::size_t repeat = 0; repeat < first.size(); ++repeat) {
        if (first[repeat].empty() || second[repeat].empty()) continue;
        const double difference = static_cast<double>(first[repeat][user]) - second[repeat][user];
        if (std::isnan(difference)) continue;
        sum += difference;
        ++count;
      }
      if (count > 0) differences.push_back(sum / count);
    }
    return differences;
  }

  std::vector<Comparison> familyOf(const Measure& measure, const Progress& progress) const {
    std::map<QString, Repeats> repeats;
    for (const auto& [model, runs] : runs_) {
      if (runs.hasUserScores) repeats[model] = repeatsOf(model, measure);
    }
    std::vector<Comparison> family;
    for (const Pair& pair : pairs_) {
      progress.check();
      if (!repeats.contains(pair.first) || !repeats.contains(pair.second)) continue;
      const std::vector<double> differences = userDifferences(repeats[pair.first], repeats[pair.second]);
      if (!differences.empty())
        family.push_back(Comparison::of(measure, pair.first, pair.second, differences));
    }
    return family;
  }

  const DatasetResults& results_;
  const std::uint64_t fingerprint_;
  std::map<QString, ModelRuns> runs_;
  SeedsByMeasure seeds_;
  std::vector<Pair> pairs_;
};

bool isSettled(const Study& study, int dataset, const DatasetResults& results, const Group& group) {
  return std::ranges::all_of(cellsOf(study, dataset, group), [&](const CellKey& key) {
    return results.current(key) != nullptr || results.failures.contains(key);
  });
}

}  // namespace

void ModelRuns::add(const CellResult& cell) {
  bySeed[cell.request.fit.seed] = &cell;
  key = keyOf(key, cell.request.key(), cell.resolution.rank, digest(toJson(cell.resolution.settings)));
  hasUserScores = hasUserScores && cell.hasUserScores();
  for (const auto& entry : cell.scores) {
    if (infoOf(entry.first.metric).isPerUser()) measures.insert(entry.first);
  }
}

std::uint64_t keyOfPair(const ModelRuns& first, const ModelRuns& second, const SeedsByMeasure& seeds) {
  // By name and summed, so that the order of the metrics in the program does not matter.
  const auto keyOfName = [](auto value) {
    return keyOfText(namesFor(value)[static_cast<std::size_t>(value)].name);
  };
  std::uint64_t sum = 0;
  for (const auto& [measure, shared] : seeds) {
    if (!first.measures.contains(measure) || !second.measures.contains(measure)) continue;
    std::uint64_t key = keyOf(keyOfName(measure.protocol), keyOfName(measure.metric), measure.k);
    for (const int seed : shared) key = keyOf(key, seed);
    sum += key;
  }
  return keyOf(first.key, second.key, sum);
}

GroupTests compareModels(const Study& study, int dataset, DatasetResults& results, const Group& group,
                         const Progress& progress) {
  const GroupComparer comparer(study, dataset, results, group);
  comparer.putInto(results.store, comparer.computed(progress));
  return comparer.stored().value_or(GroupTests());
}

std::optional<GroupTests> recallTests(const Study& study, int dataset, const DatasetResults& results,
                                      const Group& group) {
  if (!isSettled(study, dataset, results, group)) return std::nullopt;
  return GroupComparer(study, dataset, results, group).stored();
}

void adoptTests(const Study& study, int dataset, DatasetResults& results, const Group& group,
                const GroupTests& tests) {
  if (isSettled(study, dataset, results, group))
    GroupComparer(study, dataset, results, group).putInto(results.store, tests);
}

}  // namespace asnmf
