#include "core/models/timeline.h"

#include <algorithm>
#include <utility>

namespace asnmf {

Timeline::Timeline(const TrainingData& data, const Progress& progress) {
  visits.columns = data.items();
  std::vector<std::pair<Moment, Index>> ofUser;
  const auto endUsersBefore = [&](Index user) {
    for (; users() < user; ofUser.clear()) {
      std::ranges::sort(ofUser);
      ofUser.erase(std::unique(ofUser.begin(), ofUser.end()), ofUser.end());
      for (auto event = ofUser.begin(); event != ofUser.end(); ++event) {
        visits.append(event->second, 1);
        if (event + 1 != ofUser.end() && event[1].first == event->first) continue;
        visits.endRow();
        moments.push_back(event->first);
      }
      firstVisit.push_back(visits.rows());
    }
  };
  const RowRules rules = data.events.rules();
  data.events.forEachPair(
      [&](Index user, Index item, std::span<const Event> events) {
        endUsersBefore(user);
        if (!data.byUser.row(user).contains(item)) return;
        const std::size_t before = ofUser.size();
        const auto add = [&](const Event& event) {
          ofUser.push_back({{event.time, event.nanoseconds}, item});
        };
        for (const Event& event : events) {
          if (rules.isInteraction(event.value)) add(event);
        }
        // Their sum can reach a minimum value that none of them does.
        if (ofUser.size() == before) add(events.back());
      },
      progress);
  endUsersBefore(data.users());
}

SparseMatrix Timeline::summedByUser(std::span<const float> weights, const Progress& progress) const {
  SparseMatrix sums;
  sums.columns = visits.columns;
  std::vector<float> byItem(visits.columns);
  std::vector<Index> items;
  for (Index user = 0; user < users(); ++user, items.clear()) {
    progress.check();
    for (Index visit = firstVisit[user]; visit < firstVisit[user + 1]; ++visit) {
      if (weights[visit] == 0) continue;
      for (const Index item : visits.row(visit).indices) {
        if (byItem[item] == 0) items.push_back(item);
        byItem[item] += weights[visit];
      }
    }
    std::ranges::sort(items);
    for (const Index item : items) sums.append(item, std::exchange(byItem[item], 0.0F));
    sums.endRow();
  }
  return sums;
}

}  // namespace asnmf
