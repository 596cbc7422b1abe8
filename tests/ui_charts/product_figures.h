#pragma once

#include "core/explore/convergence.h"
#include "core/explore/factors.h"
#include "core/explore/forgetting.h"
#include "core/report/data/dataset_summary.h"
#include "core/report/study/study_report.h"
#include "core/running/runner.h"
#include "core/stability/churn.h"
#include "core/stability/item_holdout.h"
#include "core/stability/rank_sweep.h"

namespace asnmf::test {

// Runs a study of one dataset with every measurement, and returns a figure of each kind that the program
// draws.
inline std::vector<Figure> productFigures(Document document, const DatasetPtr& dataset, int largestRank) {
  Trainer trainer(0);
  const Study& study = document.study;
  document.alignResults();
  DatasetResults& results = document.results[0];
  results = runStudy(study, 0, *dataset, results, trainer, {});
  for (const HoldoutAxis axis : {HoldoutAxis::Rate, HoldoutAxis::Rank})
    measureItemHoldouts(study, *dataset, holdoutsAlong(study, axis), HoldoutDepth::Replacements, results, {});
  measureChurn(study, 0, *dataset, cellsLackingChurn(study, 0, results), results, trainer, {});
  sweepRanks(study, *dataset, largestRank, results, trainer, {});

  std::vector<Figure> figures = datasetFigures(*dataset);
  for (const Report::Block& block : studyReport(document).blocks) {
    if (const auto* figure = std::get_if<Figure>(&block)) figures.push_back(*figure);
  }
  const Convergence convergence = measureConvergence(trainer, *dataset, study);
  const auto trained = [&](const QString& model) {
    return trainRecommender(trainer, dataset, study, model, TrainedOn::AllData);
  };
  figures.insert(figures.end(), {objectiveFigure(convergence, ConvergenceAxis::Iteration),
                                 validationFigure(convergence, ConvergenceAxis::Seconds),
                                 factorHeatMap(FactorReader(trained("as-nmf")), 0),
                                 forgettingFigure(forgetAndCompare({trained(kForgettingModel)}, 0))});
  return figures;
}

}  // namespace asnmf::test
