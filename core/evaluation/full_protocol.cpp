#include <algorithm>

#include "core/evaluation/protocols.h"
#include "core/evaluation/tally.h"

namespace asnmf {
namespace {

constexpr std::initializer_list<Metric> kListMetrics{Metric::HitRate, Metric::Ndcg, Metric::Recall};

// `isHit` describes the head of a user's list of `candidates` items, of which `relevant` are test items.
void tallyList(Tallies& tallies, const std::vector<int>& ks, Index user, const std::vector<bool>& isHit,
               Index relevant, Index candidates) {
  for (const int k : ks) {
    const int length = std::min(k, candidates);
    if (std::ssize(isHit) < length) {
      for (const Metric metric : kListMetrics) tallies.at(metric, k).abandon();
      continue;
    }
    double hits = 0;
    double gain = 0;
    double idealGain = 0;
    for (int ahead = 0; ahead < length; ++ahead) {
      if (ahead < relevant) idealGain += discount(ahead);
      if (!isHit[ahead]) continue;
      hits += 1;
      gain += discount(ahead);
    }
    tallies.at(Metric::HitRate, k).set(user, hits > 0 ? 1 : 0);
    tallies.at(Metric::Ndcg, k).set(user, gain / idealGain);
    tallies.at(Metric::Recall, k).set(user, hits / relevant);
  }
}

}  // namespace

Scores scoreFull(const Split& split, const Scorer& scorer, const std::vector<int>& ks,
                 const Progress& progress) {
  const auto sharedOf = [&](Index user) {
    return split.sharedTest.rows() > 0 ? split.sharedTest.row(user) : SparseRow{};
  };
  const auto candidatesOf = [&](Index user) {
    return split.train.items() - split.train.byUser.row(user).size();
  };
  // Full-shared hides the test items before the last 10%, so one list that is longer by that many serves
  // both.
  const auto hiddenOf = [&](Index user) {
    return sharedOf(user).empty() ? 0 : split.test.row(user).size() - sharedOf(user).size();
  };
  const int longest = std::min(std::ranges::max(ks), split.train.items());
  std::vector<TopListRequest> requests;
  for (const Index user : scoredUsers(split)) {
    requests.push_back({user, std::min(longest + hiddenOf(user), candidatesOf(user))});
  }

  Tallies full(Protocol::Full, kListMetrics, ks, split.train.users());
  Tallies shared(Protocol::FullShared, kListMetrics, ks, split.train.users());
  const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
    const Index user = requests[request].user;
    const SparseRow tested = split.test.row(user);
    const SparseRow lastTenth = sharedOf(user);
    std::vector<bool> fullHits;
    std::vector<bool> sharedHits;
    for (const ScoredItem& entry : list) {
      const bool hit = tested.contains(entry.item);
      fullHits.push_back(hit);
      if (!hit || lastTenth.contains(entry.item)) sharedHits.push_back(hit);
    }
    tallyList(full, ks, user, fullHits, tested.size(), candidatesOf(user));
    if (lastTenth.empty()) return;
    tallyList(shared, ks, user, sharedHits, lastTenth.size(), candidatesOf(user) - hiddenOf(user));
  };
  scorer.topLists(requests, take, progress);

  Scores result;
  full.addTo(result);
  shared.addTo(result);
  return result;
}

}  // namespace asnmf
