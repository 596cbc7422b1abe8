#include "core/study/parts_study.h"

#include <algorithm>

namespace asnmf {

Study partsStudy(DataSource source) {
  Study study;
  source.isMatrix = true;
  if (source.path == kSamplePath) source.path = kImageSamplePath;
  study.data = {std::move(source)};
  study.models.clear();
  study.showRank(kAutoRank);
  return study;
}

PartsResults::PartsResults(const Study& study, const DatasetResults& results)
    : matrix(results.facts.matrix.data),
      loss(study.parts.loss.value_or(results.facts.matrix.usualLoss)),
      surveyRequest{.contentHash = results.facts.contentHash,
                    .loss = loss,
                    .seed = study.seed,
                    .ranks = study.parts.ranks} {
  survey = results.store.find<PartsSurvey>(surveyRequest.key());
  const bool isSurveyed = survey && survey->isComplete;
  lacksSurvey = !isSurveyed && (study.choosesRank() || study.parts.surveys);
  rank = !study.choosesRank() ? study.chartRank : isSurveyed ? chosenRank(survey->ranks) : 0;
  fit = results.store.find<FittedParts>(fitRequest().key());
  if (!results.facts.matrix.scoresLabels) return;

  // The lowest rate comes first, since it chooses an automatic rank for the others.
  const std::vector<int> rates = study.allRates();
  for (const int seed : study.seeds()) {
    for (const int rate : rates) {
      labelRequests.push_back({surveyRequest.contentHash, loss, seed, study.chartRank, rate,
                               study.choosesRank() ? study.parts.ranks : std::nullopt,
                               study.choosesRank() ? rates.front() : 0});
      const auto scores = results.store.find<ScoredLabels>(labelRequests.back().key());
      if (scores) labelScores[rate].push_back(scores);
      lacksLabelScores = lacksLabelScores || !scores;
    }
  }
}

PartsRequest PartsResults::fitRequest() const {
  return {surveyRequest.contentHash, loss, surveyRequest.seed, rank};
}

std::vector<double> PartsResults::stabilities() const {
  if (!survey) return {};
  const auto surveyed = std::ranges::find(survey->ranks, rank, &SurveyedRank::rank);
  return surveyed != survey->ranks.end() ? surveyed->stabilities : std::vector<double>();
}

}  // namespace asnmf
