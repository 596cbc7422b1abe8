#pragma once

#include <atomic>

#include "core/data/split.h"
#include "core/evaluation/metrics.h"
#include "core/models/fitted_model.h"

namespace asnmf {

inline constexpr int kSampledNegatives = 99;

// The users with both a history and test data. The ratings task scores those without a history too.
std::vector<Index> scoredUsers(const Split& split);

// Draws the items that a user's test items are ranked against under the sampled protocol.
class NegativeSampler {
 public:
  explicit NegativeSampler(const Split& split);

  // In no order.
  std::vector<Index> draw(Index user) const;
  // How many items there are to draw from.
  Index candidates(Index user) const;

 private:
  // The positions in pool_, ascending, of the user's hidden and test items.
  std::vector<Index> touchedBy(Index user) const;

  const Split& split_;
  std::vector<Index> pool_;
  std::vector<Index> positions_;  // By item: in pool_, or −1.
};

// Each protocol leaves out the measures for which the scorer lacks any score: none is ever a mean over fewer
// users.

class SampledRanking {
 public:
  SampledRanking(const Split& split, const std::vector<int>& ks);

  // A user's score of every item. Safe from several threads.
  void take(Index user, const float* scores);
  // Asks the scorer for the users that it has not been given.
  Scores finish(const Scorer& scorer, const Progress& progress);

 private:
  ScoreRequest requestFor(Index user) const;
  void tally(const ScoreRequest& answer);

  const Split& split_;
  const NegativeSampler sampler_;
  const std::map<Measure, std::vector<double>> values_;  // At each place that a test item can have.
  std::vector<std::vector<double>> byUser_;              // For each of those measures.
  std::vector<std::uint8_t> isTallied_;                  // By user.
  std::atomic<bool> lacksScores_ = false;
};

// The full protocol and, where the split allows it, full-shared.
Scores scoreFull(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                 const std::vector<Metric>& metrics, const Progress& progress,
                 const TakeScores& takeScores = {});
Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress);

}  // namespace asnmf
