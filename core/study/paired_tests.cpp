#include "core/study/paired_tests.h"

#include <cmath>
#include <set>

namespace asnmf {
namespace {

// One model's per-user values in one measure, by repeat; null for a repeat that it lacks.
using Repeats = std::vector<const std::vector<float>*>;

Repeats repeatsOf(const std::vector<int>& seeds, const DatasetResults& results, const QString& model,
                  const Group& group, const Measure& measure) {
  Repeats repeats;
  for (const int seed : seeds) {
    const CellResult* cell = results.current(Study::cellKey(model, group.rate, group.rank, seed));
    const bool usable = cell != nullptr && cell->hasUserScores() && cell->scores.contains(measure);
    repeats.push_back(usable ? &cell->scores.at(measure).byUser : nullptr);
  }
  return repeats;
}

std::vector<double> userDifferences(const Repeats& first, const Repeats& second, Index users) {
  std::vector<double> differences;
  for (Index user = 0; user < users; ++user) {
    double sum = 0;
    int count = 0;
    for (std::size_t repeat = 0; repeat < first.size(); ++repeat) {
      if (first[repeat] == nullptr || second[repeat] == nullptr) continue;
      const double difference = static_cast<double>((*first[repeat])[user]) - (*second[repeat])[user];
      if (std::isnan(difference)) continue;
      sum += difference;
      ++count;
    }
    if (count > 0) differences.push_back(sum / count);
  }
  return differences;
}

}  // namespace

GroupTests compareModels(const Study& study, int dataset, const DatasetResults& results, const Group& group,
                         const Progress& progress) {
  std::set<Measure> measures;
  for (const CellKey& key : cellsOf(study, dataset, group)) {
    if (results.current(key) == nullptr) continue;
    for (const auto& [measure, score] : results.current(key)->scores) measures.insert(measure);
  }
  const QStringList models = study.allModelNames(dataset);
  GroupTests tests{groupFingerprint(study, dataset, results.facts.contentHash, group), {}};
  for (const Measure& measure : measures) {
    progress.check();
    const std::size_t firstOfMeasure = tests.comparisons.size();
    const std::vector<int> seeds = results.sharedSeeds(study, dataset, group, measure);
    std::vector<double> pValues;
    for (int a = 0; a < models.size(); ++a) {
      for (int b = a + 1; b < models.size(); ++b) {
        const std::vector<double> differences =
            userDifferences(repeatsOf(seeds, results, models[a], group, measure),
                            repeatsOf(seeds, results, models[b], group, measure), results.facts.users);
        if (differences.empty()) continue;
        pValues.push_back(pairedTTest(differences));
        tests.comparisons.push_back({measure, models[a], models[b], estimateMean(differences).mean,
                                     static_cast<Index>(differences.size()), pValues.back()});
      }
    }
    const std::vector<double> adjusted = holmAdjusted(pValues);
    for (std::size_t j = 0; j < adjusted.size(); ++j)
      tests.comparisons[firstOfMeasure + j].adjustedPValue = adjusted[j];
  }
  return tests;
}

}  // namespace asnmf
