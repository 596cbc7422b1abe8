#include "core/evaluation/predictor.h"

#include <algorithm>

#include "core/kernels/dense.h"

namespace asnmf {

Predictor::Predictor(const TrainingData& data, const FittedModel& model)
    : data_(data), histories_(data.byUser), model_(model) {
  findFallbacks(model);
}

Predictor::Predictor(const Split& split, const FittedModel& model, const Progress& progress)
    : data_(split.train),
      histories_(split.histories()),
      foldedIn_(split.hasNewUsers() ? model.forNewUsers(split.train, split.newHistories, progress) : nullptr),
      model_(foldedIn_ ? *foldedIn_ : model) {
  findFallbacks(model);
}

void Predictor::findFallbacks(const FittedModel& trained) {
  if (!usesValues(data_.task) || (trained.factors() != nullptr && trained.factors()->isCentred())) return;
  overallMean_ = static_cast<float>(average(data_.byUser.values));
  for (Index user = 0; user < data_.users(); ++user)
    userMeans_.push_back(static_cast<float>(average(histories_.row(user).values)));
  for (Index item = 0; item < data_.items(); ++item)
    itemMeans_.push_back(static_cast<float>(average(data_.byItem.row(item).values)));
}

void Predictor::score(std::span<ScoreRequest> requests, const Progress& progress) const {
  model_.score(requests, progress);
  if (!usesValues(data_.task)) return;
  for (auto& [user, items, scores] : requests) {
    for (std::size_t j = 0; j < items.size(); ++j) scores[j] = shown(user, items[j], scores[j]);
  }
}

void Predictor::topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const {
  if (!usesValues(data_.task)) return model_.topLists(query, take, progress);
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
  const std::span<const Index> history = histories_.row(user).indices;
  if (!knowsItem) return shown(history.empty() ? overallMean_ : userMeans_[user]);
  const bool knowsUser =
      std::ranges::any_of(history, [&](Index rated) { return !data_.byItem.row(rated).empty(); });
  return shown(knowsUser ? score : itemMeans_[item]);
}

float Predictor::shown(float score) const {
  return usesValues(data_.task) ? std::clamp(score + data_.offset(), data_.lowest, data_.highest) : score;
}

}  // namespace asnmf
