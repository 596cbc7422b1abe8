#include "core/evaluation/protocols.h"
#include "core/evaluation/tasks.h"

namespace asnmf {
namespace {

Scores scoreRanking(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                    std::optional<Protocol> only, const Progress& progress) {
  const std::vector<Metric> metrics = metricsOf(Protocol::Full);
  if (only == Protocol::Full) return scoreFull(split, scorer, ks, metrics, progress);
  SampledRanking sampled(split, ks);
  const auto take = [&](Index user, const float* scores) { sampled.take(user, scores); };
  Scores scores =
      only == Protocol::Sampled ? Scores() : scoreFull(split, scorer, ks, metrics, progress, take);
  scores.merge(sampled.finish(scorer, progress));
  return scores;
}

}  // namespace

TaskInfo rankingTask() {
  return {.name = "ranking",
          .label = "Ranking",
          .score = scoreRanking,
          .protocols = {Protocol::Sampled, Protocol::Full},
          .leading = {Protocol::Full, Metric::Ndcg, 20},
          .tableMetrics = {{Protocol::Sampled, {Metric::HitRate, Metric::Ndcg}},
                           {Protocol::Full, {Metric::Recall, Metric::Ndcg}}},
          .ranksItems = true,
          .pair = "interaction",
          .quality = "accuracy",
          .unserved = "only predicts ratings, so it needs the ratings task.",
          .method = "The task is ranking: repeated pairs were merged, and every interaction counts as 1.",
          .scoring =
              "Users with both training and test interactions were scored, and metrics are means over them.",
          .scoredUser = "both training and test interactions",
          .untrained = "interactions are with items that have no training data"};
}

TaskInfo ratingsTask() {
  return {
      .name = "ratings",
      .label = "Ratings",
      .score = [](const Split& split, const Scorer& scorer, const std::vector<int>&, std::optional<Protocol>,
                  const Progress& progress) { return scoreRatings(split, scorer, progress); },
      .protocols = {Protocol::Ratings},
      .leading = {Protocol::Ratings, Metric::Rmse, 0},
      .tableMetrics = {{Protocol::Ratings, {Metric::Rmse, Metric::Mae}}},
      .pair = "rating",
      .quality = "error",
      .unserved = "only ranks items, so it cannot predict ratings.",
      .method =
          "The task is rating prediction: repeated pairs were merged, and the models fit the observed "
          "values only.",
      .scoring =
          "For a user or an item without training ratings, Biases and the models with a centred ridge use "
          "their mean row. The others predict the item's mean for such a user, and the user's mean for "
          "such an item.",
      .scoredUser = "test ratings",
      .untrained = "ratings lack a trained user or item, for which an average one stands in"};
}

}  // namespace asnmf
