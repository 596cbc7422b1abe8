#pragma once

#include "core/evaluation/rating_predictor.h"
#include "core/evaluation/scorer.h"

namespace asnmf {

// A built-in model, trained on `data`.
class FitScorer : public Scorer {
 public:
  FitScorer(const TrainingData& data, const Fit& fit) : data_(data), fit_(fit), predictor_(data) {}

  void score(Index user, std::span<const Index> items, std::span<float> scores) const override {
    scoreItems(fit_.users, user, fit_.items, items, scores);
    if (data_.task != Task::Ratings) return;
    for (std::size_t j = 0; j < items.size(); ++j) scores[j] = predictor_.rating(user, items[j], scores[j]);
  }

  void topLists(std::span<const TopListRequest> requests, const TakeList& take,
                const Progress& progress) const override {
    forEachTopList(fit_.users, fit_.items, data_.byUser, requests, take, progress);
  }

 private:
  const TrainingData& data_;
  const Fit& fit_;
  RatingPredictor predictor_;
};

}  // namespace asnmf
