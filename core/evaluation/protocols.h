#pragma once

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

// Each leaves out the measures for which the scorer lacks any score: none is ever a mean over fewer users.
Scores scoreSampled(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                    const Progress& progress);
// The full protocol and, where the split allows it, full-shared.
Scores scoreFull(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                 const std::vector<Metric>& metrics, const Progress& progress);
Scores scoreRatings(const Split& split, const Scorer& scorer, const Progress& progress);

}  // namespace asnmf
