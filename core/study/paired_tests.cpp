#include "core/study/paired_tests.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/random.h"
#include "core/kernels/parallel.h"

namespace asnmf {
namespace {

class GroupComparer {
 public:
  GroupComparer(const Study& study, int dataset, const DatasetResults& results, const Group& group)
      : results_(results), fingerprint_(groupFingerprint(study, dataset, results.facts.contentHash, group)) {
    for (const CellKey& key : cellsOf(study, dataset, group)) {
      const CellResult* cell = results.current(key);
      if (cell == nullptr) continue;
      Runs& runs = runs_[key.model];
      runs.bySeed[key.seed] = cell;
      runs.key = keyOf(runs.key, results.cells.at(key).request.key());
      runs.hasUserScores = runs.hasUserScores && cell->hasUserScores();
      for (const auto& [measure, score] : cell->scores) {
        if (!infoOf(measure.metric).isPerUser()) continue;
        runs.measures.insert(measure);
        if (!seeds_.contains(measure)) seeds_[measure] = results.sharedSeeds(study, dataset, group, measure);
      }
    }
    QStringList models = study.allModelNames(dataset);
    models.removeIf([&](const QString& model) { return !runs_.contains(model); });
    for (int a = 0; a < models.size(); ++a) {
      for (int b = a + 1; b < models.size(); ++b) pairs_.emplace_back(models[a], models[b]);
    }
  }

  std::map<ModelPair, std::uint64_t> pairKeys() const {
    std::map<ModelPair, std::uint64_t> keys;
    for (const ModelPair& pair : pairs_) keys[pair] = keyOfPair(pair);
    return keys;
  }

  bool knowsEveryPair() const {
    return std::ranges::all_of(
        pairs_, [&](const ModelPair& pair) { return results_.earlier.testsOf(keyOfPair(pair)) != nullptr; });
  }

  GroupTests tests(bool usesUserScores, const Progress& progress) const {
    GroupTests tests{fingerprint_, {}};
    std::map<ModelPair, const std::vector<Comparison>*> earlierTests;  // Null for a pair that is tested now.
    for (const ModelPair& pair : pairs_) {
      const std::uint64_t key = keyOfPair(pair);
      const std::vector<Comparison>* earlier = results_.earlier.testsOf(key);
      const bool canTest =
          usesUserScores && runs_.at(pair.first).hasUserScores && runs_.at(pair.second).hasUserScores;
      if (!canTest && earlier == nullptr) continue;
      tests.pairKeys[pair] = key;
      earlierTests[pair] = canTest ? nullptr : earlier;
    }
    std::vector<Measure> listed;
    listed.reserve(seeds_.size());
    for (const auto& entry : seeds_) listed.push_back(entry.first);
    std::vector<std::vector<Comparison>> families(listed.size());
    const auto fill = [&](std::size_t position) {
      families[position] = familyOf(listed[position], earlierTests, progress);
    };
    if (usesUserScores) {
      forEachChunk(listed.size(), 1, progress, [&](std::size_t position, std::size_t) { fill(position); });
    } else {
      for (std::size_t position = 0; position < listed.size(); ++position) fill(position);
    }
    for (std::vector<Comparison>& family : families) {
      applyHolmCorrection(family);
      tests.comparisons.insert(tests.comparisons.end(), family.begin(), family.end());
    }
    return tests;
  }

 private:
  // One model's current cells.
  struct Runs {
    std::map<int, const CellResult*> bySeed;
    std::set<Measure> measures;
    std::uint64_t key = 0;
    bool hasUserScores = true;
  };

  std::vector<Measure> measuresOf(const ModelPair& pair) const {
    std::vector<Measure> shared;
    std::ranges::set_intersection(runs_.at(pair.first).measures, runs_.at(pair.second).measures,
                                  std::back_inserter(shared), std::less());
    return shared;
  }

  std::uint64_t keyOfPair(const ModelPair& pair) const {
    std::uint64_t key = keyOf(purpose("pair"), runs_.at(pair.first).key, runs_.at(pair.second).key);
    for (const Measure& measure : measuresOf(pair)) {
      key = keyOf(key, measure.protocol, measure.metric, measure.k);
      for (const int seed : seeds_.at(measure)) key = keyOf(key, seed);
    }
    return key;
  }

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

  std::vector<Comparison> familyOf(const Measure& measure,
                                   const std::map<ModelPair, const std::vector<Comparison>*>& earlierTests,
                                   const Progress& progress) const {
    std::map<QString, Repeats> repeats;
    std::vector<Comparison> family;
    for (const ModelPair& pair : pairs_) {
      progress.check();
      if (!earlierTests.contains(pair)) continue;
      if (const std::vector<Comparison>* earlier = earlierTests.at(pair)) {
        const auto found = std::ranges::find(*earlier, measure, &Comparison::measure);
        if (found == earlier->end()) continue;
        Comparison& test = family.emplace_back(*found);
        std::tie(test.first, test.second) = pair;
        continue;
      }
      for (const QString& model : {pair.first, pair.second}) {
        if (!repeats.contains(model)) repeats[model] = repeatsOf(model, measure);
      }
      const std::vector<double> differences = userDifferences(repeats[pair.first], repeats[pair.second]);
      if (!differences.empty())
        family.push_back(Comparison::of(measure, pair.first, pair.second, differences));
    }
    return family;
  }

  const DatasetResults& results_;
  const std::uint64_t fingerprint_;
  std::map<QString, Runs> runs_;
  std::map<Measure, std::vector<int>> seeds_;
  std::vector<ModelPair> pairs_;
};

}  // namespace

GroupTests compareModels(const Study& study, int dataset, const DatasetResults& results, const Group& group,
                         const Progress& progress) {
  return GroupComparer(study, dataset, results, group).tests(true, progress);
}

std::optional<GroupTests> recallTests(const Study& study, int dataset, const DatasetResults& results,
                                      const Group& group) {
  const auto isCurrent = [&](const CellKey& key) { return results.current(key) != nullptr; };
  if (!std::ranges::all_of(cellsOf(study, dataset, group), isCurrent)) return std::nullopt;
  const GroupComparer comparer(study, dataset, results, group);
  return comparer.knowsEveryPair() ? std::optional(comparer.tests(false, {})) : std::nullopt;
}

std::map<ModelPair, std::uint64_t> pairKeysOf(const Study& study, int dataset, const DatasetResults& results,
                                              const Group& group) {
  return GroupComparer(study, dataset, results, group).pairKeys();
}

}  // namespace asnmf
