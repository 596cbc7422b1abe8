#include <algorithm>

#include "core/evaluation/protocols.h"
#include "core/evaluation/tally.h"

namespace asnmf {
namespace {

// `isHit` describes the head of a user's list of `candidates` items, of which `relevant` are test items.
void tallyList(Tallies& tallies, Index user, const std::vector<bool>& isHit, Index relevant,
               Index candidates) {
  std::vector<int> hits;
  for (int ahead = 0; ahead < std::ssize(isHit); ++ahead) {
    if (isHit[ahead]) hits.push_back(ahead);
  }
  tallies.forEach([&](const Measure& measure, Tally& tally) {
    const int length = std::min(measure.k, candidates);
    if (std::ssize(isHit) < length) return tally.abandon();
    tally.set(user, infoOf(measure.metric)
                        .ofList({{hits.begin(), std::ranges::lower_bound(hits, length)}, length, relevant}));
  });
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

  Tallies full(Protocol::Full, ks, split.train.users());
  Tallies shared(Protocol::FullShared, ks, split.train.users());
  const auto take = [&](std::size_t request, std::span<const ScoredItem> list) {
    const Index user = requests[request].user;
    const SparseRow tested = split.test.row(user);
    const SparseRow lastTenth = sharedOf(user);
    std::vector<bool> fullHits;
    std::vector<bool> sharedHits;
    for (const ScoredItem& entry : list) {
      const bool isTested = tested.contains(entry.item);
      const bool hit = isTested && split.ranks(entry.item);
      fullHits.push_back(hit);
      if (!isTested || lastTenth.contains(entry.item)) sharedHits.push_back(hit);
    }
    tallyList(full, user, fullHits, tested.size(), candidatesOf(user));
    if (lastTenth.empty()) return;
    tallyList(shared, user, sharedHits, lastTenth.size(), candidatesOf(user) - hiddenOf(user));
  };
  scorer.topLists({requests, split.train.byUser}, take, progress);

  Scores result;
  full.addTo(result);
  shared.addTo(result);
  return result;
}

}  // namespace asnmf
