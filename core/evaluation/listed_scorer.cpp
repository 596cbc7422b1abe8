#include "core/evaluation/listed_scorer.h"

#include <algorithm>
#include <cmath>

#include "core/evaluation/protocols.h"

namespace asnmf {

ListedScorer::ListedScorer(const Split& split, SparseMatrix scores, bool topLists)
    : data_(split.train), scores_(std::move(scores)), topLists_(topLists) {
  const std::vector<Index> users = scoredUsers(split);
  // A file that lacks most users is unfinished, and no model with nothing to say to them.
  const auto absent = std::ranges::count_if(users, [&](Index user) { return scores_.row(user).empty(); });
  if (!topLists || 2 * absent > std::ssize(users)) return;
  const std::vector<Index> candidates = split.candidateItems();
  for (const Index user : users) {
    const auto isOffered = [&](Index item) {
      return !split.hidden().row(user).contains(item) && (candidates.empty() || split.ranks(item));
    };
    listLength_ =
        std::max(listLength_, static_cast<int>(std::ranges::count_if(scores_.row(user).indices, isOffered)));
  }
}

void ListedScorer::score(std::span<ScoreRequest> requests, const Progress& progress) const {
  for (ScoreRequest& request : requests) {
    progress.check();
    request.scores.clear();
    for (const Index item : request.items) {
      const float value = scores_.row(request.user).find(item).value_or(NAN);
      const bool isRating = usesValues(data_.task) && !std::isnan(value);
      request.scores.push_back(isRating ? std::clamp(value, data_.lowest, data_.highest) : value);
    }
  }
}

void ListedScorer::topLists(const TopListQuery& query, const TakeList& take, const Progress& progress) const {
  const std::span<const TopListRequest> requests = query.requests;
  std::vector<bool> isCandidate(data_.items(), query.candidates.empty());
  for (const Index item : query.candidates) isCandidate[item] = true;
  const auto candidates = std::ranges::count(isCandidate, true);
  std::vector<Index> untrained;
  for (Index item = 0; item < data_.items(); ++item) {
    if (isCandidate[item] && data_.byItem.row(item).empty()) untrained.push_back(item);
  }
  std::vector<ScoredItem> list;
  for (std::size_t request = 0; request < requests.size(); ++request) {
    progress.check();
    const SparseRow listed = scores_.row(requests[request].user);
    const SparseRow trained = query.hidden.row(requests[request].user);
    list.clear();
    for (Index j = 0; j < listed.size(); ++j) {
      if (isCandidate[listed.indices[j]] && !trained.contains(listed.indices[j]))
        list.push_back({listed.indices[j], listed.values[j]});
    }
    const auto hidden = std::ranges::count_if(trained.indices, [&](Index item) { return isCandidate[item]; });
    if (!topLists_ && std::ssize(list) < candidates - hidden) {
      // Untrained items may be left out, and then come last.
      for (const Index item : untrained) {
        if (!listed.contains(item) && !trained.contains(item)) list.push_back({item, -HUGE_VALF});
      }
      if (std::ssize(list) < candidates - hidden) list.clear();
    }
    const auto end = list.begin() + std::min<std::ptrdiff_t>(requests[request].length, std::ssize(list));
    std::partial_sort(list.begin(), end, list.end(), ranksBefore);
    take(request, {list.begin(), end});
  }
}

}  // namespace asnmf
