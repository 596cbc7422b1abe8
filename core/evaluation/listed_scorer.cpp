#include "core/evaluation/listed_scorer.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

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
    if (!topLists_ && std::ssize(list) < candidates - hidden) list.clear();
    const auto end = list.begin() + std::min<std::ptrdiff_t>(requests[request].length, std::ssize(list));
    std::partial_sort(list.begin(), end, list.end(), ranksBefore);
    take(request, {list.begin(), end});
  }
}

}  // namespace asnmf
