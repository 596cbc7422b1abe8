#include "core/running/parts_runner.h"

#include "core/base/version.h"

namespace asnmf {

ResultStore runParts(const Study& study, DatasetResults results, const Progress& progress,
                     const std::function<void(const ResultStore&)>& deliver) {
  ResultStore& store = results.store;
  PartsResults parts(study, results);
  const DataMatrixPtr matrix = parts.matrix;
  if (study.parts.ranks && study.parts.ranks->first > largestRank(*matrix))
    throw Error(QString("The ranks to survey start above %1, the largest that this matrix can have.")
                    .arg(largestRank(*matrix)));
  const QString version = programVersion();
  const auto announce = [&] {
    parts = PartsResults(study, results);
    if (deliver) deliver(store);
  };
  const auto survey = [&] {
    if (!parts.lacksSurvey) return;
    const PartsRequest request = parts.surveyRequest;
    const RankSurvey known = parts.survey ? parts.survey->ranks : RankSurvey();
    // Only a complete one is recorded for a later command.
    const auto show = [&](const RankSurvey& soFar) {
      store.put(std::make_shared<const Result>(PartsSurvey{soFar, false, request, version}));
      announce();
    };
    store.record(
        PartsSurvey{surveyRanks(*matrix, {request.ranks, request.loss, request.seed}, progress, show, known),
                    true, request, version});
    announce();
  };

  if (parts.rank == 0) survey();
  if (!parts.fit) {
    progress.report("Finding the parts");
    store.record(FittedParts{fitParts(*matrix, {parts.rank, parts.loss, study.seed}, progress),
                             parts.fitRequest(), version});
    announce();
  }
  const std::vector<PartsRequest> requests = parts.labelRequests;
  int rank = parts.rank;
  for (int done = 0; const PartsRequest& request : requests) {
    auto scores = store.find<ScoredLabels>(request.key());
    if (!scores) {
      progress.report("Labelling held-out samples", done, std::ssize(requests));
      if (request.rate == request.choiceRate)
        rank = rankForLabels(*matrix, {request.ranks, request.loss, request.seed}, request.rate,
                             progress.silent());
      scores = store.record(
          ScoredLabels{scoreLabels(*matrix, {rank, request.loss, request.seed}, request.rate, progress),
                       request, version});
      announce();
    }
    if (request.rate == request.choiceRate) rank = scores->rank;
    ++done;
  }
  survey();
  return store;
}

Prediction predictSamples(const DataMatrix& matrix, const PartsFit& fit, DataMatrixPtr samples,
                          const Progress& progress) {
  FoldedSamples folded = foldIn(fit, *samples, progress);
  std::vector<Index> nearest = nearestLabelled(matrix, fit, folded.weights, progress);
  QStringList labels;
  for (Index sample = 0; sample < samples->sampleCount(); ++sample) {
    // Nothing is known of one whose cells are all empty.
    if (samples->missing.row(sample).size() == samples->featureCount()) nearest[sample] = -1;
    labels << matrix.labels.value(nearest[sample]);
  }
  return {std::move(samples), std::move(folded), std::move(nearest), labels};
}

}  // namespace asnmf
