#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "core/evaluation/protocols.h"
#include "core/evaluation/statistics.h"
#include "core/evaluation/subsets.h"

namespace asnmf {
namespace {

// One user's list, as far as some of their test items go. Measures are made from these afterwards, in id
// order, so that they need little memory and do not depend on the threads.
struct Hits {
  std::vector<int> positions;
  Index relevant = 0;
  Index candidates = 0;
};

// A metric that is the mean of some value over a list's items.
struct ItemMeans {
  std::vector<double> byItem;
  std::vector<double> byList;  // K × users.
};

class FullRanking {
 public:
  FullRanking(const Split& split, std::vector<int> ks)
      : split_(split),
        ks_(std::move(ks)),
        users_(scoredUsers(split)),
        limits_(SubsetLimits::of(split, users_)),
        full_(users_.size()),
        shared_(split.sharedTest.rows() > 0 ? users_.size() : 0),

        firstListed_(ks_.size() * split.train.items()) {
    std::ranges::sort(ks_);
    byPopularity_.fill(full_);
    for (const Index user : users_) quarters_.push_back(limits_.ofUser(split, user));
    for (const MetricInfo& metric : allMetrics()) {
      if (metric.ofItem == nullptr) continue;
      ItemMeans& means = itemMeans_[metric.value];
      means.byList.resize(ks_.size() * users_.size());
      for (Index item = 0; item < split.train.items(); ++item)
        means.byItem.push_back(metric.ofItem(split.train.byItem.row(item).size(), split.train.users()));
    }
  }

  void rank(const Scorer& scorer, const TakeScores& takeScores, const Progress& progress) {
    const std::vector<Index> candidates = split_.candidateItems();
    if (scorer.listLength() > 0) wholeBelow_ = std::max(scorer.listLength(), ks_.front());
    std::vector<TopListRequest> requests;
    for (std::size_t position = 0; position < users_.size(); ++position) {
      const Index user = users_[position];
      const std::span<const Index> history = split_.hidden().row(user).indices;
      const auto offered = static_cast<Index>(
          candidates.empty() ? split_.train.items() - std::ssize(history)
                             : std::ssize(candidates) - std::ranges::count_if(history, [&](Index item) {
                                 return split_.ranks(item);
                               }));
      // Full-shared hides the test items before the last 10% like seen ones, so one list that is longer by
      // that many serves both.
      const Index hidden = sharedOf(user).empty() || split_.spec.allowsSeen()
                               ? 0
                               : split_.test.row(user).size() - sharedOf(user).size();
      full_[position].candidates = offered;
      if (!shared_.empty()) shared_[position].candidates = offered - hidden;
      requests.push_back({user, std::min(std::min(ks_.back(), offered) + hidden, offered)});
    }
    scorer.topLists(
        {requests, split_.hidden(), candidates, takeScores},
        [&](std::size_t position, std::span<const ScoredItem> list) { take(position, list); }, progress);
  }

  Scores scores(const std::vector<Metric>& metrics, const Progress& progress) const {
    Scores result;
    for (const Metric metric : metrics) {
      for (std::size_t kIndex = 0; kIndex < ks_.size(); ++kIndex) {
        progress.check();
        const int k = ks_[kIndex];
        if (k <= fullReach_) result[{Protocol::Full, metric, k}] = fullScore(infoOf(metric), kIndex);
        if (infoOf(metric).ofList == nullptr || shared_.empty() || k > sharedReach_) continue;
        const Score shared = meanOver(valuesOf(infoOf(metric), shared_, k), Detail::Users);
        if (shared.usersScored > 0) result[{Protocol::FullShared, metric, k}] = shared;
      }
    }
    return result;
  }

 private:
  SparseRow sharedOf(Index user) const {
    return split_.sharedTest.rows() > 0 ? split_.sharedTest.row(user) : SparseRow{};
  }

  enum class Detail { None, Users, UsersAndQuarters };

  Hits& hitsLike(std::size_t position, Index item) {
    return byPopularity_[static_cast<int>(limits_.ofItem(split_, item)) - kQuarters][position];
  }

  // A measure is never a mean over fewer users because some lists are too short for its K.
  static void noteLength(std::atomic<int>& reach, int known, Index candidates) {
    int least = reach;
    while (known < candidates && known < least && !reach.compare_exchange_weak(least, known)) {
    }
  }

  void take(std::size_t position, std::span<const ScoredItem> list) {
    constexpr std::uint8_t kTested = 1;
    constexpr std::uint8_t kShared = 2;
    const SparseRow tested = split_.test.row(users_[position]);
    const SparseRow lastTenth = sharedOf(users_[position]);
    std::vector<std::uint8_t>& marks = marks_.local();
    marks.resize(split_.train.items());
    Hits& full = full_[position];
    full.relevant = tested.size();
    for (std::vector<Hits>& subset : byPopularity_) subset[position].candidates = full.candidates;
    for (const Index item : tested.indices) {
      marks[item] = kTested;
      ++hitsLike(position, item).relevant;
    }
    for (const Index item : lastTenth.indices) marks[item] = kShared;

    int hidden = 0;
    for (int ahead = 0; ahead < std::ssize(list); ++ahead) {
      const Index item = list[ahead].item;
      if (marks[item] == 0) continue;
      hidden += marks[item] == kTested && !split_.spec.allowsSeen() ? 1 : 0;
      if (!split_.ranks(item)) continue;
      if (marks[item] == kShared) shared_[position].positions.push_back(ahead - hidden);
      if (ahead >= ks_.back()) continue;
      full.positions.push_back(ahead);
      hitsLike(position, item).positions.push_back(ahead);
    }
    for (const Index item : tested.indices) marks[item] = 0;

    const bool isWhole = std::ssize(list) < wholeBelow_;
    if (!isWhole) noteLength(fullReach_, static_cast<int>(list.size()), full.candidates);
    countListings(list);
    averageOverItems(position, list);
    if (lastTenth.empty()) return;
    shared_[position].relevant = lastTenth.size();
    if (!isWhole)
      noteLength(sharedReach_, static_cast<int>(list.size()) - hidden, shared_[position].candidates);
  }

  void countListings(std::span<const ScoredItem> list) {
    int ahead = 0;
    for (std::size_t kIndex = 0; kIndex < ks_.size(); ++kIndex) {
      for (; ahead < std::min<std::ptrdiff_t>(ks_[kIndex], std::ssize(list)); ++ahead)
        firstListed_[kIndex * split_.train.items() + list[ahead].item].fetch_add(1,
                                                                                 std::memory_order_relaxed);
    }
  }

  void averageOverItems(std::size_t position, std::span<const ScoredItem> list) {
    for (auto& [metric, means] : itemMeans_) {
      double sum = 0;
      int ahead = 0;
      for (std::size_t kIndex = 0; kIndex < ks_.size(); ++kIndex) {
        for (; ahead < std::min<std::ptrdiff_t>(ks_[kIndex], std::ssize(list)); ++ahead)
          sum += means.byItem[list[ahead].item];
        means.byList[kIndex * users_.size() + position] = sum / std::max(1, ahead);
      }
    }
  }

  // NaN for a user without such test items.
  static std::vector<double> valuesOf(const MetricInfo& metric, const std::vector<Hits>& lists, int k) {
    std::vector<double> values;
    values.reserve(lists.size());
    for (const auto& [positions, relevant, candidates] : lists) {
      const int length = std::min(k, candidates);
      const bool hasHit = !positions.empty() && positions.front() < length;
      values.push_back(
          hasHit
              ? metric.ofList(
                    {{positions.begin(), std::ranges::lower_bound(positions, length)}, length, relevant, k})
          : relevant > 0 ? 0
                         : NAN);
    }
    return values;
  }

  Score meanOver(std::span<const double> values, Detail detail) const {
    std::vector<float> byUser(detail == Detail::None ? 0 : split_.train.users(), NAN);
    UserMean all;
    std::vector<UserMean> quarters(detail == Detail::UsersAndQuarters ? kQuarters : 0);
    for (std::size_t position = 0; position < values.size(); ++position) {
      const double value = values[position];
      if (std::isnan(value)) continue;
      all.add(value);
      if (!byUser.empty()) byUser[users_[position]] = static_cast<float>(value);
      if (!quarters.empty()) quarters[static_cast<int>(quarters_[position])].add(value);
    }
    Score score = Score::from(all.score());
    score.byUser = std::move(byUser);
    for (const UserMean& quarter : quarters) score.bySubset.push_back(quarter.score());
    return score;
  }

  Score fullScore(const MetricInfo& metric, std::size_t kIndex) const {
    if (!metric.isPerUser()) {
      std::vector<Index> timesListed(split_.train.items());
      for (std::size_t entry = 0; entry < (kIndex + 1) * timesListed.size(); ++entry)
        timesListed[entry % timesListed.size()] += firstListed_[entry];
      return {metric.ofListings(std::move(timesListed)), static_cast<Index>(users_.size())};
    }
    if (metric.ofItem != nullptr)
      return meanOver(
          std::span(itemMeans_.at(metric.value).byList).subspan(kIndex * users_.size(), users_.size()),
          Detail::UsersAndQuarters);

    Score score = meanOver(valuesOf(metric, full_, ks_[kIndex]), Detail::UsersAndQuarters);
    for (const std::vector<Hits>& subset : byPopularity_)
      score.bySubset.push_back(meanOver(valuesOf(metric, subset, ks_[kIndex]), Detail::None).of({}));
    return score;
  }

  const Split& split_;
  std::vector<int> ks_;
  const std::vector<Index> users_;
  const SubsetLimits limits_;
  // These run parallel to users_.
  std::vector<Subset> quarters_;
  std::vector<Hits> full_;
  std::vector<Hits> shared_;
  std::array<std::vector<Hits>, kSubsets - kQuarters> byPopularity_;
  std::map<Metric, ItemMeans> itemMeans_;
  // K × items: in how many lists this is the first K that reaches the item.
  std::vector<std::atomic<Index>> firstListed_;
  int wholeBelow_ = 0;  // A shorter list was not cut off, and is scored as it is.
  // The largest K that every list reaches.
  std::atomic<int> fullReach_ = std::numeric_limits<int>::max();
  std::atomic<int> sharedReach_ = std::numeric_limits<int>::max();
  tbb::enumerable_thread_specific<std::vector<std::uint8_t>> marks_;  // By item, and 0 between users.
};

}  // namespace

Scores scoreFull(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                 const std::vector<Metric>& metrics, const Progress& progress, const TakeScores& takeScores) {
  FullRanking ranking(split, ks);
  ranking.rank(scorer, takeScores, progress);
  return ranking.scores(metrics, progress);
}

}  // namespace asnmf
