#pragma once

#include <set>

#include "core/study/results.h"

namespace asnmf {

// Tests every pair of the group's models in every measure that users have a value in, on each user's mean
// over the repeats that the models share, into results.store. A pair without per-user scores keeps the tests
// that it has there, if any.
GroupTests compareModels(const Study& study, int dataset, DatasetResults& results, const Group& group,
                         const Progress& progress);

// The same from the store alone. Nothing while a cell, or the tests of a pair, are missing.
std::optional<GroupTests> recallTests(const Study& study, int dataset, const DatasetResults& results,
                                      const Group& group);

// Puts tests that were made elsewhere into results.store, unless a cell of the group is missing.
void adoptTests(const Study& study, int dataset, DatasetResults& results, const Group& group,
                const GroupTests& tests);

// One model's repeats.
struct ModelRuns {
  std::map<int, const CellResult*> bySeed;
  std::set<Measure> measures;  // Those in which each user has a value.
  std::uint64_t key = 0;       // Of their requests and resolved settings.
  bool hasUserScores = true;

  // In the order of their seeds.
  void add(const CellResult& cell);
};

using SeedsByMeasure = std::map<Measure, std::vector<int>>;

// For PairTests::cellsKey.
std::uint64_t keyOfPair(const ModelRuns& first, const ModelRuns& second, const SeedsByMeasure& seeds);

}  // namespace asnmf
