#include "core/evaluation/evaluate.h"

#include "core/evaluation/predictor.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/test_coverage.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

constexpr const char* kNoSampledScores =
    "Top lists do not score the sampled negatives. Use full ranking, or write U.csv and V.csv.";

}  // namespace

std::vector<Index> scoredUsers(const Split& split) {
  std::vector<Index> users = occupiedRows(split.test);
  std::erase_if(users, [&](Index user) { return split.histories().row(user).empty(); });
  return users;
}

Scores evaluateScores(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                      const Progress& progress, std::optional<Protocol> only) {
  requireUsersToScore(split);
  return infoOf(split.train.task).score(split, scorer, ks, only, progress);
}

Scores evaluate(const Split& split, const FittedModel& model, const std::vector<int>& ks,
                const Progress& progress, std::optional<Protocol> only) {
  Scores scores = evaluateScores(split, Predictor(split, model, progress), ks, progress, only);
  if (scores.empty() && only == Protocol::Sampled) throw Error(kNoSampledScores);
  return scores;
}

Score validationScore(const Split& validation, const FittedModel& model, const Measure& measure,
                      const Progress& progress) {
  if (scoredUsers(validation).empty())
    throw Error("The training part is too small to hold out a part of it for validation.");
  const Predictor scorer(validation, model, progress);
  // Full ranking is the one protocol whose other metrics would cost time.
  if (measure.protocol == Protocol::Full)
    return scoreFull(validation, scorer, {measure.k}, {measure.metric}, progress).at(measure);
  const Scores scores =
      infoOf(validation.train.task).score(validation, scorer, {measure.k}, measure.protocol, progress);
  if (!scores.contains(measure)) throw Error(kNoSampledScores);
  return scores.at(measure);
}

}  // namespace asnmf
