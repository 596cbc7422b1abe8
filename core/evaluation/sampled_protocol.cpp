
#include <algorithm>

#include "core/base/random.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/tally.h"
#include "core/kernels/parallel.h"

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
  constexpr std::size_t kUsersABatch = 16'384;
  Tallies tallies(Protocol::Sampled, ks, split.train.users());
  const std::vector<Index> users = scoredUsers(split);
  std::atomic<bool> lacksScores = false;

  const auto ask = [&](Index user) {
    ScoreRequest request{user, sampledNegatives(split, user)};
    const SparseRow tested = split.test.row(user);
    request.items.insert(request.items.end(), tested.indices.begin(), tested.indices.end());
    return request;
  };
  const auto tally = [&](const ScoreRequest& answer) {
    const std::span<const float> scores = answer.scores;
    if (std::ranges::any_of(scores, [](float score) { return std::isnan(score); })) lacksScores = true;
    const std::span<const float> tested = scores.last(split.test.row(answer.user).size());
    const std::span<const float> negatives = scores.first(scores.size() - tested.size());
    std::vector<int> aheadOfTestItem;
    for (const float own : tested) {
      // Ties count against the model.
      aheadOfTestItem.push_back(
          static_cast<int>(std::ranges::count_if(negatives, [own](float score) { return score >= own; })));
    }
    tallies.forEach([&](const Measure& measure, Tally& ofMeasure) {
      const auto ofList = infoOf(measure.metric).ofList;
      double sum = 0;
      for (const int& ahead : aheadOfTestItem)
        sum += ahead < measure.k ? ofList({{&ahead, 1}, measure.k, 1}) : 0;
      ofMeasure.set(answer.user, sum / std::ssize(tested));
    });
  };
  for (std::size_t top = 0; top < users.size(); top += kUsersABatch) {
    std::vector<ScoreRequest> batch(std::min(kUsersABatch, users.size() - top));
    forEachChunk(batch.size(), 64, progress, [&](std::size_t first, std::size_t end) {
      for (std::size_t position = first; position < end; ++position)
        batch[position] = ask(users[top + position]);
    });
    scorer.score(batch, progress);
    forEachChunk(batch.size(), 64, progress, [&](std::size_t first, std::size_t end) {
      std::for_each(batch.begin() + first, batch.begin() + end, tally);
    });
  }

  Scores result;
  if (!lacksScores) tallies.addTo(result);
  return result;
}

}  // namespace asnmf
