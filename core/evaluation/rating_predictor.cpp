#include "core/evaluation/rating_predictor.h"

#include <algorithm>
#include <numeric>

namespace asnmf {
namespace {

float meanOf(std::span<const float> values) {
  if (values.empty()) return 0;
  return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values));
}

}  // namespace

RatingPredictor::RatingPredictor(const TrainingData& data)
    : data_(data), overallMean_(meanOf(data.byUser.values)) {}

float RatingPredictor::rating(Index user, Index item, float score) const {
  const SparseRow ofUser = data_.byUser.row(user);
  const SparseRow ofItem = data_.byItem.row(item);
  if (ofUser.empty()) return rating(ofItem.empty() ? overallMean_ : meanOf(ofItem.values));
  return rating(ofItem.empty() ? meanOf(ofUser.values) : score);
}

float RatingPredictor::rating(float score) const {
  return std::clamp(score + data_.offset(), data_.lowest, data_.highest);
}

}  // namespace asnmf
