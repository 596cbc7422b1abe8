#include <algorithm>
#include <array>
#include <bit>
#include <bitset>

#include "core/base/random.h"
#include "core/evaluation/protocols.h"
#include "core/evaluation/statistics.h"
#include "core/kernels/dense.h"
#include "core/kernels/parallel.h"
#include "core/kernels/score_kernels.h"

namespace asnmf {

namespace {

// Of ascending values. Without branches, which random draws would mispredict.
Index countUpTo(const std::vector<Index>& values, Index limit) {
  if (values.empty()) return 0;
  std::size_t first = 0;
  for (std::size_t count = values.size(); count > 1; count -= count / 2)
    first += values[first + count / 2 - 1] <= limit ? count / 2 : 0;
  return static_cast<Index>(first) + (values[first] <= limit ? 1 : 0);
}

// How many negatives are ahead of each test item. Ties count against the model.
std::vector<int> placesAmong(std::span<const float> negatives, std::span<const float> tested) {
  alignas(64) std::array<float, 2 * simd::kPanelItems> panels;
  static_assert(kSampledNegatives <= panels.size());
  std::fill(std::ranges::copy(negatives, panels.begin()).out, panels.end(), NAN);
  std::vector<int> places;
  places.reserve(tested.size());
  for (const float own : tested)
    places.push_back(std::popcount(simd::scoresReaching(panels.data(), own)) +
                     std::popcount(simd::scoresReaching(&panels[simd::kPanelItems], own)));
  return places;
}

std::map<Measure, std::vector<double>> valuesByPlace(const std::vector<int>& ks) {
  std::map<Measure, std::vector<double>> values;
  for (const Metric metric : metricsOf(Protocol::Sampled)) {
    for (const int k : ks) {
      std::vector<double>& byPlace = values[{Protocol::Sampled, metric, k}] =
          std::vector<double>(kSampledNegatives + 1);
      for (int ahead = 0; ahead < std::min(k, kSampledNegatives + 1); ++ahead)
        byPlace[ahead] = infoOf(metric).ofList({{&ahead, 1}, k, 1, k});
    }
  }
  return values;
}

}  // namespace

NegativeSampler::NegativeSampler(const Split& split)
    : split_(split), pool_(indicesBelow(split.train.items())) {
  std::erase_if(pool_, [&](Index item) { return !split.ranks(item); });
  positions_ = positionsAmong(pool_, split.train.items());
}

std::vector<Index> NegativeSampler::touchedBy(Index user) const {
  const SparseRow trained = split_.hidden().row(user);
  const SparseRow tested = split_.test.row(user);
  std::vector<Index> touched(trained.size() + tested.size());
  std::ranges::merge(trained.indices, tested.indices, touched.begin());
  for (Index& item : touched) item = positions_[item];
  std::erase(touched, -1);
  return touched;
}

Index NegativeSampler::candidates(Index user) const {
  return static_cast<Index>(pool_.size() - touchedBy(user).size());
}

std::vector<Index> NegativeSampler::draw(Index user) const {
  std::vector<Index> touched = touchedBy(user);
  const auto untouched = static_cast<Index>(pool_.size() - touched.size());

  // Floyd's algorithm draws distinct positions among the untouched items.
  Random random(keyOf(split_.spec.seed, purpose("negatives"), split_.train.userKeys[user]));
  std::vector<Index> negatives;
  negatives.reserve(kSampledNegatives + split_.test.row(user).size());
  // Nearly every draw is new, which one bit shows without a search.
  std::bitset<4096> maybeDrawn;
  for (Index last = std::max(0, untouched - kSampledNegatives); last < untouched; ++last) {
    Index drawn = random.below(last + 1);
    if (maybeDrawn[drawn % maybeDrawn.size()] && std::ranges::find(negatives, drawn) != negatives.end())
      drawn = last;
    maybeDrawn[drawn % maybeDrawn.size()] = true;
    negatives.push_back(drawn);
  }

  // Each becomes the count of untouched items before it. A draw lies beyond those whose count it reaches.
  for (Index before = 0; Index & position : touched) position -= before++;
  for (Index& negative : negatives) negative = pool_[negative + countUpTo(touched, negative)];
  return negatives;
}

SampledRanking::SampledRanking(const Split& split, const std::vector<int>& ks)
    : split_(split),
      sampler_(split),
      values_(valuesByPlace(ks)),
      byUser_(values_.size(), std::vector<double>(split.train.users(), NAN)),
      isTallied_(split.train.users()) {}

ScoreRequest SampledRanking::requestFor(Index user) const {
  ScoreRequest request{user, sampler_.draw(user)};
  std::ranges::copy_if(split_.test.row(user).indices, std::back_inserter(request.items),
                       [&](Index item) { return split_.ranks(item); });
  return request;
}

void SampledRanking::tally(const ScoreRequest& answer) {
  const std::span<const float> scores = answer.scores;
  if (std::ranges::any_of(scores, [](float score) { return std::isnan(score); })) lacksScores_ = true;
  const SparseRow testItems = split_.test.row(answer.user);
  const std::span<const float> tested =
      scores.last(std::ranges::count_if(testItems.indices, [&](Index item) { return split_.ranks(item); }));
  const std::vector<int> places = placesAmong(scores.first(scores.size() - tested.size()), tested);
  for (auto sums = byUser_.begin(); const auto& [measure, byPlace] : values_) {
    double sum = 0;
    for (const int place : places) sum += byPlace[place];
    (*sums++)[answer.user] = sum / testItems.size();
  }
  isTallied_[answer.user] = 1;
}

void SampledRanking::take(Index user, const float* scores) {
  ScoreRequest request = requestFor(user);
  request.scores.reserve(request.items.size());
  for (const Index item : request.items) request.scores.push_back(scores[item]);
  tally(request);
}

Scores SampledRanking::finish(const Scorer& scorer, const Progress& progress) {
  constexpr std::size_t kUsersABatch = 16'384;
  const std::vector<Index> users = scoredUsers(split_);
  std::vector<Index> waiting = users;
  std::erase_if(waiting, [&](Index user) { return isTallied_[user] != 0; });
  for (std::size_t top = 0; top < waiting.size(); top += kUsersABatch) {
    std::vector<ScoreRequest> batch(std::min(kUsersABatch, waiting.size() - top));
    forEachIndex(batch.size(), 64, progress, [&](std::size_t j) { batch[j] = requestFor(waiting[top + j]); });
    scorer.score(batch, progress);
    forEachIndex(batch.size(), 64, progress, [&](std::size_t j) { tally(batch[j]); });
  }

  Scores result;
  if (lacksScores_) return result;
  // In id order, so that the means do not depend on the threads.
  for (auto ofUsers = byUser_.begin(); const auto& entry : values_) {
    UserMean mean;
    for (const Index user : users) mean.add((*ofUsers)[user]);
    Score& score = result[entry.first] = Score::from(mean.score());
    score.byUser.assign(ofUsers->begin(), ofUsers->end());
    ++ofUsers;
  }
  return result;
}

}  // namespace asnmf
