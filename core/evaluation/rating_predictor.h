#pragma once

#include "core/models/model.h"

namespace asnmf {

// Turns a model's scores into ratings in the file's units, clipped to the training scale. A user without
// training data gets the item's mean, an item without any the user's mean, and both the overall mean.
class RatingPredictor {
 public:
  explicit RatingPredictor(const TrainingData& data);

  // `score` is the model's score for the pair.
  float rating(Index user, Index item, float score) const;
  // For a score that needs no fallback, such as a folded-in user's on a trained item.
  float rating(float score) const;

 private:
  const TrainingData& data_;
  float overallMean_;
};

}  // namespace asnmf
