#pragma once

#include "core/tuning/tuning.h"

namespace asnmf {

// Where a search for the rank begins. With a small catalogue a middling rank overfits most, so a loss below
// this one says nothing about those above it.
inline constexpr int kFirstRank = 64;

// The low end, and then powers of 2 as far as the high end or the first that reaches the matrix's shorter
// side.
std::vector<int> ladderRanks(Range range, const TrainingData& training);

// A higher rank costs time in every use, so its gain must exceed both the noise and a minimum.
bool isWorthHigherRank(const Measure& measure, int rank, const Score& score, const Score& below);

// A model's validation score at one rank.
struct Rung {
  int rank = 0;
  double score = 0;
  double margin = 0;       // Half the 95% interval, paired over users, of the difference from the best rung.
  Settings settings = {};  // As resolved.

  bool operator==(const Rung&) const = default;
};

// These two need at least one rung.
template <std::derived_from<Rung> AnyRung>
const AnyRung& bestRung(const std::vector<AnyRung>& rungs, const Measure& measure) {
  const double sign = lowerIsBetter(measure.metric) ? -1 : 1;
  return *std::ranges::max_element(rungs, {}, [sign](const Rung& rung) { return sign * rung.score; });
}

// The lowest that the validation data cannot tell from the best, or that is within a share of its score.
template <std::derived_from<Rung> AnyRung>
const AnyRung& lowestLikeBest(const std::vector<AnyRung>& rungs, const Measure& measure, double share = 0) {
  const double best = bestRung(rungs, measure).score;
  return *std::ranges::find_if(rungs, [&](const Rung& rung) {
    return std::abs(rung.score - best) <= std::max(rung.margin, share * best);
  });
}

// Scores a model at rising ranks, each with the settings that a fit of that rank would choose. Its trials are
// those of every other search on these data, so it shares their memory.
class RankLadder {
 public:
  RankLadder(ModelRequest request, std::shared_ptr<const TrainingData> training, Split validation,
             TrialMemory memory);

  const TrainingData& training() const { return *training_; }
  Measure measure() const { return request_.tuning.measureFor(training_->task); }
  const std::vector<Rung>& rungs() const { return rungs_; }

  // With the settings that an earlier climb resolved at this rank, it searches nothing. Throws Error or
  // Stopped.
  void climbTo(int rank, const Settings& earlier, const Progress& progress);
  // Whether the last rung gained enough to try `rank` too, and that leaves most of the memory free.
  bool invites(int rank) const;
  // Whether the next fit would take too long to begin unasked. Twice the rank takes two to four times as
  // long.
  bool isSlow() const { return longestSeconds_ > 10; }

 private:
  double bytesAt(int rank) const;

  ModelRequest request_;
  std::shared_ptr<const TrainingData> training_;
  Split validation_;
  TrialMemory memory_;
  std::vector<Rung> rungs_;
  std::vector<Score> scores_;  // Of the rungs.
  double longestSeconds_ = 0;  // Of a trial of the last rung.
};

}  // namespace asnmf
