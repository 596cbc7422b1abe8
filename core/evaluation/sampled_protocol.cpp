#include <tbb/parallel_for.h>

#include <algorithm>

#include "core/base/random.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/tally.h"

namespace asnmf {

std::vector<Index> sampledNegatives(const Split& split, Index user) {
  const SparseRow trained = split.train.byUser.row(user);
  const SparseRow tested = split.test.row(user);
  std::vector<Index> touched(trained.size() + tested.size());
  std::ranges::merge(trained.indices, tested.indices, touched.begin());
  const Index untouched = split.train.items() - static_cast<Index>(touched.size());

  // Floyd's algorithm draws distinct positions among the untouched items. Those are the same at every rate.
  Random random(keyOf(split.spec.seed, purpose("negatives"), split.train.userKeys[user]));
  std::vector<Index> negatives;
  for (Index last = std::max(0, untouched - kSampledNegatives); last < untouched; ++last) {
    const Index drawn = random.below(last + 1);
    const auto place = std::ranges::lower_bound(negatives, drawn);
    if (place != negatives.end() && *place == drawn) {
      negatives.push_back(last);
    } else {
      negatives.insert(place, drawn);
    }
  }
  Index skipped = 0;
  for (Index& negative : negatives) {
    while (skipped < std::ssize(touched) && touched[skipped] <= negative + skipped) ++skipped;
    negative += skipped;
  }
  return negatives;
}

Scores scoreSampled(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                    const Progress& progress) {
  Tallies tallies(Protocol::Sampled, {Metric::HitRate, Metric::Ndcg}, ks, split.train.users());
  const std::vector<Index> users = scoredUsers(split);
  std::atomic<bool> lacksScores = false;
  tbb::parallel_for(std::size_t{0}, users.size(), [&](std::size_t position) {
    progress.check();
    const Index user = users[position];
    std::vector<Index> items = sampledNegatives(split, user);
    const auto negatives = std::ssize(items);
    const SparseRow tested = split.test.row(user);
    items.insert(items.end(), tested.indices.begin(), tested.indices.end());
    std::vector<float> scores(items.size());
    scorer.score(user, items, scores);
    if (std::ranges::any_of(scores, [](float score) { return std::isnan(score); })) lacksScores = true;

    std::vector<int> aheadOfTestItem;
    for (const float own : std::span(scores).subspan(negatives)) {
      // Ties count against the model.
      aheadOfTestItem.push_back(static_cast<int>(std::count_if(scores.begin(), scores.begin() + negatives,
                                                               [own](float score) { return score >= own; })));
    }
    for (const int k : ks) {
      double hits = 0;
      double gain = 0;
      for (const int ahead : aheadOfTestItem) {
        if (ahead >= k) continue;
        hits += 1;
        gain += discount(ahead);
      }
      tallies.at(Metric::HitRate, k).set(user, hits / tested.size());
      tallies.at(Metric::Ndcg, k).set(user, gain / tested.size());
    }
  });
  Scores result;
  if (!lacksScores) tallies.addTo(result);
  return result;
}

}  // namespace asnmf
