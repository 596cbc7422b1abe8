#pragma once

#include "core/study/results.h"

// A study of parts is a Study whose one DataSource is a matrix. It has no cells. Its rank is `chartRank`,
// which may be kAutoRank, and its results lie in the store of its one DatasetResults.
namespace asnmf {

// With an automatic rank.
Study partsStudy(DataSource source);

// What the store holds of that which the study asks for. Cheap to look up, and to copy.
struct PartsResults {
  // The study's data are attached, or it was opened from a file.
  PartsResults(const Study& study, const DatasetResults& results);

  DataMatrixPtr matrix;  // See MatrixFacts.
  Loss loss = Loss::Squared;
  int rank = 0;  // As given or chosen; 0 while the survey has yet to choose.
  // These two are null until they are computed. A survey is shown whenever there is one, also a partial one.
  std::shared_ptr<const FittedParts> fit;
  std::shared_ptr<const PartsSurvey> survey;
  // By rate, the repeats that have arrived. Empty without labels.
  std::map<int, std::vector<std::shared_ptr<const ScoredLabels>>> labelScores;

  bool lacksSurvey = false;
  bool lacksLabelScores = false;
  bool isComplete() const { return fit && !lacksSurvey && !lacksLabelScores; }

  // Each part's own, in the order of the fit; empty unless its rank was surveyed.
  std::vector<double> stabilities() const;

  // What the study asks for.
  PartsRequest fitRequest() const;
  PartsRequest surveyRequest;
  std::vector<PartsRequest> labelRequests;  // In the order in which to compute them.
};

}  // namespace asnmf
