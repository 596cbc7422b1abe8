#pragma once

#include <functional>
#include <optional>

#include "core/parts/parts_fit.h"

namespace asnmf {

// A rank is stable when its parts' mean and least stability reach these.
inline constexpr double kStableMean = 0.9;
inline constexpr double kStableLeast = 0.5;
// An accuracy this close to the best is level with it.
inline constexpr double kLevelAccuracy = 0.01;

struct RankRange {
  int first = 0;
  int last = 0;

  bool operator==(const RankRange&) const = default;
};

struct SurveyOptions {
  // Without any: 2 to 20, and further for as long as the choice lies near the end.
  std::optional<RankRange> ranks = {};
  Loss loss = Loss::Squared;
  int seed = 0;
};

// Those that are surveyed whatever the choice, as far as the matrix can hold them.
RankRange plannedRanks(const DataMatrix& data, const SurveyOptions& options);

// About fitParts() at this rank, with the survey's loss and seed.
struct SurveyedRank {
  int rank = 0;
  std::vector<double> stabilities = {};  // By part, in that fit's order. At most 1.
  double error = 0;
  // Whether the last part lowers the loss by more than one would on noise. Noise too can have stable parts,
  // such as single features, so a rank that fails this is not stable.
  bool beatsNoise = true;
  std::optional<double> accuracy = {};  // With labels: validationAccuracy().

  double meanStability() const;
  double leastStability() const;
  bool isStable() const;

  bool operator==(const SurveyedRank&) const = default;
};

// Ascending. `deliver` gets the ranks so far after each, on the calling thread. It reports its progress, and
// goes on from the `known` ranks that an earlier call with these options delivered.
using RankSurvey = std::vector<SurveyedRank>;
RankSurvey surveyRanks(const DataMatrix& data, const SurveyOptions& options, const Progress& progress = {},
                       const std::function<void(const RankSurvey&)>& deliver = {}, RankSurvey known = {});

// The rank that a survey measures after the `known` ones, or 0 when it is done.
int nextRank(const DataMatrix& data, const SurveyOptions& options, const RankSurvey& known);

// The largest stable rank, if any is.
std::optional<int> stableRank(const RankSurvey& survey);
// What `auto` takes from a survey that is not empty. With accuracies: the largest stable rank of those that
// are level with the best, else the smallest that has the best. Without: stableRank(), else the rank with the
// highest mean stability, which must not be called stable.
int chosenRank(const RankSurvey& survey);

}  // namespace asnmf
