#include "core/evaluation/predictor.h"

#include <algorithm>
#include <numeric>

namespace asnmf {
namespace {

float meanOf(std::span<const float> values) {
  if (values.empty()) return 0;
  return static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values));
}

}  // namespace

Predictor::Predictor(const TrainingData& data, const FittedModel& model) : data_(data), model_(model) {
  if (data.task != Task::Ratings || (model.factors() != nullptr && model.factors()->isCentred())) return;
  overallMean_ = meanOf(data.byUser.values);
  for (Index user = 0; user < data.users(); ++user)
    userMeans_.push_back(meanOf(data.byUser.row(user).values));
  for (Index item = 0; item < data.items(); ++item)
    itemMeans_.push_back(meanOf(data.byItem.row(item).values));
}

void Predictor::score(std::span<ScoreRequest> requests, const Progress& progress) const {
  model_.score(requests, progress);
  if (data_.task != Task::Ratings) return;
  for (auto& [user, items, scores] : requests) {
    for (std::size_t j = 0; j < items.size(); ++j) scores[j] = shown(user, items[j], scores[j]);
  }
}

void Predictor::topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const {
  if (data_.task != Task::Ratings) return model_.topLists(query, take, progress);
  const auto convert = [&](std::size_t request, std::span<const ScoredItem> list) {
    std::vector<ScoredItem> ratings(list.begin(), list.end());
    for (auto& [item, score] : ratings) score = shown(query.requests[request].user, item, score);
    take(request, ratings);
  };
  model_.topLists(query, convert, progress);
}

float Predictor::shown(Index user, Index item, float score) const {
  if (userMeans_.empty()) return shown(score);
  const bool knowsItem = !data_.byItem.row(item).empty();
  if (data_.byUser.row(user).empty()) return shown(knowsItem ? itemMeans_[item] : overallMean_);
  return shown(knowsItem ? score : userMeans_[user]);
}

float Predictor::shown(float score) const {
  return data_.task == Task::Ratings ? std::clamp(score + data_.offset(), data_.lowest, data_.highest)
                                     : score;
}

}  // namespace asnmf
