#pragma once

#include <functional>
#include <optional>

#include "core/parts/parts_fit.h"

namespace asnmf {

// A rank is stable when its parts' mean and least stability reach these.
inline constexpr double kStableMean = 0.9;
inline constexpr double kStableLeast = 0.5;

struct RankRange {
  int first = 0;
  int last = 0;

  bool operator==(const RankRange&) const = default;
};

// 2 to 20, or as much of that as the matrix can hold.
RankRange defaultRanks(const DataMatrix& data);

struct SurveyOptions {
  // Without any: defaultRanks(), and further for as long as the choice lies near the end. Ranks beyond
  // largestRank() are left out.
  std::optional<RankRange> ranks = {};
  Loss loss = Loss::Squared;
  int seed = 0;

  bool operator==(const SurveyOptions&) const = default;
};

// About fitParts() at this rank, with the survey's loss and seed.
struct SurveyedRank {
  int rank = 0;
  std::vector<double> stabilities = {};  // By part, in that fit's order. At most 1.
  double error = 0;
  std::optional<double> accuracy = {};  // With labels: validationAccuracy().

  double meanStability() const;
  double leastStability() const;
  bool isStable() const;

  bool operator==(const SurveyedRank&) const = default;
};

// Ascending. `deliver` gets the ranks so far after each, on the calling thread. It reports its progress.
using RankSurvey = std::vector<SurveyedRank>;
RankSurvey surveyRanks(const DataMatrix& data, const SurveyOptions& options, const Progress& progress = {},
                       const std::function<void(const RankSurvey&)>& deliver = {});

// The largest stable rank, if any is.
std::optional<int> stableRank(const RankSurvey& survey);
// What `auto` takes from a survey that is not empty: with accuracies the smallest rank that has the best,
// else stableRank(), else the rank with the highest mean stability, which must not be called stable.
int chosenRank(const RankSurvey& survey);

}  // namespace asnmf
