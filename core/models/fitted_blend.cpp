#include <cmath>

#include "core/base/random.h"
#include "core/kernels/catalogue.h"
#include "core/kernels/dense.h"
#include "core/models/blend.h"
#include "core/models/training.h"

namespace asnmf {
namespace {

constexpr int kListedByAMember = 50;

// Fills a member's two columns. `scores` ends with those of the candidates.
void setFeatures(Matrix& features, int column, std::span<const float> scores, std::size_t candidates,
                 double spread) {
  std::vector<float> ordered(scores.end() - static_cast<std::ptrdiff_t>(candidates), scores.end());
  std::ranges::sort(ordered, std::greater());
  for (Index row = 0; row < features.rows(); ++row) {
    const auto ahead = std::ranges::lower_bound(ordered, scores[row], std::greater()) - ordered.begin();
    features(row, column) = spread > 0 ? std::asinh(static_cast<float>(scores[row] / spread)) : 0;
    features(row, column + 1) = -std::log(static_cast<float>(2 + ahead));
  }
}

}  // namespace

FittedBlend::FittedBlend(const TrainingData& data, std::vector<BlendMember> members, const Progress& progress)
    : members_(std::move(members)),
      settings_(settingsOfBlend(members_)),
      hidden_(data.hidden()),
      trained_(occupiedRows(data.byItem)),
      meanDeviations_(members_.size()) {
  constexpr std::size_t kSampledUsers = 500;
  std::vector<Index> users = occupiedRows(data.byUser);
  std::ranges::sort(users, {}, [&](Index user) { return keyOf(purpose("spread"), data.userKeys[user]); });
  std::vector<ScoreRequest> sample(std::min(kSampledUsers, users.size()));
  for (std::size_t position = 0; position < sample.size(); ++position)
    sample[position].user = users[position];
  for (const Tops& tops : topsOf(sample, progress)) {
    for (std::size_t member = 0; member < members_.size(); ++member)
      meanDeviations_[member] += tops.deviations[member] / static_cast<double>(sample.size());
  }
}

std::size_t FittedBlend::bytes() const {
  std::size_t sum = hidden_.bytes();
  for (const BlendMember& member : members_) sum += member.fit->bytes();
  return sum;
}

std::vector<FittedBlend::Tops> FittedBlend::topsOf(std::span<const ScoreRequest> requests,
                                                   const Progress& progress) const {
  std::vector<TopListRequest> lists;
  for (const ScoreRequest& request : requests) lists.push_back({request.user, kListedByAMember});
  std::vector<Tops> tops(requests.size());
  const auto add = [&](std::size_t request, std::span<const ScoredItem> list) {
    std::vector<float> scores;
    std::vector<Index>& candidates = tops[request].candidates;
    for (const auto& [item, score] : list) {
      scores.push_back(score);
      const auto place = std::ranges::lower_bound(candidates, item);
      if (place == candidates.end() || *place != item) candidates.insert(place, item);
    }
    tops[request].deviations.push_back(standardDeviation(scores));
  };
  for (const BlendMember& member : members_) member.fit->topLists({lists, hidden_, trained_}, add, progress);
  return tops;
}

void FittedBlend::forEachUser(std::span<const ScoreRequest> requests, const Progress& progress,
                              const TakeFeatures& take) const {
  // The members score many users at a time, as far as their features can be held.
  constexpr std::size_t kItemsABatch = 500'000;
  for (std::size_t first = 0, end = 0; first < requests.size(); first = end) {
    for (std::size_t items = 0; end < requests.size() && items < kItemsABatch; ++end)
      items += requests[end].items.size() + members_.size() * kListedByAMember / 2;
    std::vector<ScoreRequest> batch(requests.begin() + first, requests.begin() + end);
    const std::vector<Tops> tops = topsOf(batch, progress);
    std::vector<Matrix> features;
    for (std::size_t j = 0; j < batch.size(); ++j) {
      batch[j].items.insert(batch[j].items.end(), tops[j].candidates.begin(), tops[j].candidates.end());
      features.emplace_back(static_cast<Index>(batch[j].items.size()), 2 * static_cast<int>(members_.size()));
    }
    for (int member = 0; member < std::ssize(members_); ++member) {
      members_[member].fit->score(batch, progress);
      forEachIndex(batch.size(), 16, progress, [&](std::size_t j) {
        setFeatures(features[j], 2 * member, batch[j].scores, tops[j].candidates.size(),
                    tops[j].deviations[member] + meanDeviations_[member]);
      });
    }
    forEachIndex(batch.size(), 16, progress,
                 [&](std::size_t j) { take(first + j, batch[j].items, features[j]); });
  }
}

std::vector<float> FittedBlend::blended(std::span<const Index> items, const Matrix& features,
                                        std::size_t asked) const {
  std::vector<float> scores;
  for (Index row = 0; row < features.rows(); ++row) {
    double sum = 0;
    for (int column = 0; const BlendMember& member : members_) {
      sum += member.scoreWeight * features(row, column) + member.positionWeight * features(row, column + 1);
      column += 2;
    }
    scores.push_back(static_cast<float>(sum));
  }
  if (asked == items.size()) return scores;
  const double ceiling = std::ranges::min(std::span(scores).subspan(asked)) - 1;
  for (std::size_t row = 0; row < asked; ++row) {
    // Squeezed below the lowest candidate, in the same order.
    const double excess = scores[row] - ceiling;
    if (!std::ranges::binary_search(items.subspan(asked), items[row]))
      scores[row] = static_cast<float>(ceiling + (excess < 0 ? excess : excess / (2 + 2 * excess)));
  }
  return scores;
}

void FittedBlend::score(std::span<ScoreRequest> requests, const Progress& progress) const {
  forEachUser(requests, progress,
              [&](std::size_t position, std::span<const Index> items, const Matrix& features) {
                ScoreRequest& request = requests[position];
                request.scores = blended(items, features, request.items.size());
                request.scores.resize(request.items.size());
              });
}

void FittedBlend::topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const {
  const std::vector<Index> offered = candidatesOf(query, hidden_.columns);
  const std::vector<Index> positions = positionsAmong(offered, hidden_.columns);
  // Makes the list from these items, unless they must be enough for it and are not.
  const auto list = [&](std::size_t request, std::span<const Index> items, std::span<const float> scores,
                        bool mayBeShort) {
    const SparseRow hidden = query.hidden.row(query.requests[request].user);
    const std::size_t length = lengthWithin(query.requests[request], offered);
    BestItems best(length);
    std::size_t count = 0;
    for (std::size_t j = 0; j < items.size(); ++j) {
      if (positions[items[j]] < 0 || hidden.contains(items[j])) continue;
      best.offer(positions[items[j]], scores[j]);
      ++count;
    }
    if (count < length && !mayBeShort) return false;
    handOver(best, offered, request, take);
    return true;
  };
  std::vector<ScoreRequest> requests;
  for (const TopListRequest& request : query.requests) requests.push_back({request.user, {}});
  std::vector<std::uint8_t> isDone(requests.size());
  forEachUser(requests, progress,
              [&](std::size_t request, std::span<const Index> items, const Matrix& features) {
                isDone[request] = list(request, items, blended(items, features, 0), false) ? 1 : 0;
              });

  // A list that is longer than its candidates needs every item's score.
  constexpr std::size_t kUsersAtOnce = 256;
  std::vector<Index> waiting = indicesBelow(static_cast<Index>(requests.size()));
  std::erase_if(waiting, [&](Index request) { return isDone[request] != 0; });
  for (std::size_t first = 0; first < waiting.size(); first += kUsersAtOnce) {
    std::vector<ScoreRequest> whole(std::min(kUsersAtOnce, waiting.size() - first));
    for (std::size_t j = 0; j < whole.size(); ++j) whole[j] = {requests[waiting[first + j]].user, offered};
    score(whole, progress);
    for (std::size_t j = 0; j < whole.size(); ++j) list(waiting[first + j], offered, whole[j].scores, true);
  }
}

FittedPtr FittedBlend::forNewUsers(const TrainingData& data, const SparseMatrix& histories,
                                   const Progress& progress) const {
  auto folded = std::make_shared<FittedBlend>(*this);
  for (BlendMember& member : folded->members_)
    member.fit = member.fit->forNewUsers(data, histories, progress);
  folded->hidden_ = histories.filtered([&](Index, std::int64_t) { return data.seen == Seen::Excluded; });
  folded->hidden_.columns = data.items();
  return folded;
}

// Each member's parts are in units of its usual spread, times its weights.
Matrix FittedBlend::partsFromHistory(const TrainingData& data, Index user, SparseRow history,
                                     std::span<const Index> items) const {
  Matrix sums;
  for (std::size_t member = 0; member < members_.size(); ++member) {
    const Matrix parts = members_[member].fit->partsFromHistory(data, user, history, items);
    if (parts.rows() == 0 || meanDeviations_[member] == 0) continue;
    if (sums.rows() == 0) sums = Matrix(parts.rows(), parts.columns());
    const double scale =
        (members_[member].scoreWeight + members_[member].positionWeight) / meanDeviations_[member];
    for (Index j = 0; j < parts.rows(); ++j) {
      for (int i = 0; i < parts.columns(); ++i) sums(j, i) += static_cast<float>(scale * parts(j, i));
    }
  }
  return sums;
}

}  // namespace asnmf
