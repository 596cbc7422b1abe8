#include "core/data/events.h"

namespace asnmf {
namespace {

constexpr Index kRemoved = -1;

// Where each of `all` is among `kept`, which has some of them.
std::vector<Index> placesAmongKept(const IdTable& all, const IdTable& kept) {
  std::vector<Index> places(all.size(), kRemoved);
  for (Index index = 0, next = 0; next < kept.size(); ++index) {
    if (all.id(index) == kept.id(next)) places[index] = next++;
  }
  return places;
}

}  // namespace

Events::Events(const Dataset& dataset) {
  if (dataset.times.empty()) return;
  dataset_ = dataset.weak_from_this();
  for (const std::int64_t time : dataset.rows().times) holds_.push_back(time != kNoTime);
}

void Events::forEachPair(const TakePair& take, const Progress& progress) const {
  if (isEmpty()) return;
  const DatasetPtr dataset(dataset_);
  const Dataset& rows = dataset->rows();
  const std::vector<Index> users = placesAmongKept(rows.users, dataset->users);
  const std::vector<Index> items = placesAmongKept(rows.items, dataset->items);
  std::vector<Event> events;
  for (Index user = 0; user < rows.pairs.rows(); ++user) {
    progress.check();
    for (std::int64_t row = rows.pairs.offsets[user], end = rows.pairs.offsets[user + 1]; row < end; ++row) {
      if (holds_[row]) {
        events.push_back(
            {rows.times[row], rows.nanoseconds.empty() ? 0 : rows.nanoseconds[row], rows.pairs.values[row]});
      }
      const Index item = rows.pairs.indices[row];
      if (events.empty() || (row + 1 < end && rows.pairs.indices[row + 1] == item)) continue;
      if (users[user] != kRemoved && items[item] != kRemoved) take(users[user], items[item], events);
      events.clear();
    }
  }
}

SparseMatrix Events::merged(Task task, const Progress& progress) const {
  const DatasetPtr dataset(dataset_);
  const RowRules& rules = dataset->rules;
  SparseMatrix pairs;
  pairs.columns = dataset->items.size();
  forEachPair(
      [&](Index user, Index item, std::span<const Event> events) {
        while (pairs.rows() < user) pairs.endRow();
        if (usesValues(task) || rules.isInteraction(events)) pairs.append(item, rules.valueOf(events));
      },
      progress);
  while (pairs.rows() < dataset->users.size()) pairs.endRow();
  return pairs;
}

PairParts Events::cut(SplitKind kind, Task task, std::uint64_t seed, std::span<const Share> cuts,
                      const Progress& progress) const {
  const DatasetPtr dataset(dataset_);
  const Dataset& rows = dataset->rows();
  std::vector<std::uint8_t> counts(holds_.size());
  for (std::size_t row = 0; row < counts.size(); ++row)
    counts[row] = holds_[row] && rows.counts(task, static_cast<std::int64_t>(row)) ? 1 : 0;
  return infoOf(kind).cut(
      {rows.pairs, rows.users.keys(), rows.items.keys(), seed, counts, rows.times, rows.nanoseconds}, cuts,
      progress);
}

Events Events::within(const PairParts& parts, std::uint8_t first, std::uint8_t last) const {
  Events some = *this;
  for (std::size_t row = 0; row < parts.size(); ++row) {
    if (parts[row] < first || parts[row] > last) some.holds_[row] = false;
  }
  return some;
}

}  // namespace asnmf
