#include "core/evaluation/listed_scorer.h"

#include <algorithm>
#include <cmath>

namespace asnmf {

void ListedScorer::score(Index user, std::span<const Index> items, std::span<float> scores) const {
  const SparseRow listed = scores_.row(user);
  for (std::size_t j = 0; j < items.size(); ++j) {
    const auto found = std::ranges::lower_bound(listed.indices, items[j]);
    if (found == listed.indices.end() || *found != items[j]) {
      scores[j] = NAN;
      continue;
    }
    const float value = listed.values[found - listed.indices.begin()];
    scores[j] = data_.task == Task::Ratings ? std::clamp(value, data_.lowest, data_.highest) : value;
  }
}

void ListedScorer::topLists(std::span<const TopListRequest> requests, const TakeList& take,
                            const Progress& progress) const {
  std::vector<ScoredItem> list;
  for (std::size_t request = 0; request < requests.size(); ++request) {
    progress.check();
    const SparseRow listed = scores_.row(requests[request].user);
    const SparseRow trained = data_.byUser.row(requests[request].user);
    list.clear();
    for (Index j = 0; j < listed.size(); ++j) {
      if (!trained.contains(listed.indices[j])) list.push_back({listed.indices[j], listed.values[j]});
    }
    if (!topLists_ && std::ssize(list) < data_.items() - trained.size()) list.clear();
    const auto end = list.begin() + std::min<std::ptrdiff_t>(requests[request].length, std::ssize(list));
    std::partial_sort(list.begin(), end, list.end(), ranksBefore);
    take(request, {list.begin(), end});
  }
}

}  // namespace asnmf
