#include "core/io/building/activity_filter.h"

#include <algorithm>
#include <utility>

#include "core/data/k_core.h"

namespace asnmf {
namespace {

template <class Cells>
void keepWhere(Cells& cells, const std::vector<bool>& kept) {
  if (cells.empty()) return;
  Cells remaining;
  for (std::size_t position = 0; position < kept.size(); ++position) {
    if (kept[position]) remaining.push_back(cells[position]);
  }
  cells = std::move(remaining);
}

void keepIds(IdTable& table, const std::vector<bool>& kept) {
  if (std::ranges::count(kept, false) == 0) return;
  std::vector<std::string> ids;
  for (Index index = 0; index < table.size(); ++index) {
    if (kept[index]) ids.push_back(table.id(index));
  }
  table = IdTable(std::move(ids));
}

}  // namespace

void filterByActivity(Dataset& dataset, int minPerUser, int minPerItem, const Progress& progress) {
  dataset.rules.minPerUser = minPerUser;
  dataset.rules.minPerItem = minPerItem;
  if (!dataset.rules.hasMinimums()) return;
  progress.report("Removing users and items with few interactions");
  const auto counts = [&](Index, std::int64_t entry) {
    return dataset.isInteraction[entry] != 0 &&
           (dataset.inTestFile.empty() || dataset.inTestFile[entry] == 0);
  };
  const KCore core(dataset.pairs.filtered(counts), dataset.rules, progress);
  if (!dataset.unmerged) {
    Dataset ids;
    ids.users = dataset.users;
    ids.items = dataset.items;
    dataset.unmerged = share(dataset.times.empty() ? ids : dataset);
    dataset.nanoseconds = {};
  }
  std::vector<bool> kept(dataset.pairs.entries());
  dataset.pairs = dataset.pairs.filtered([&](Index user, std::int64_t entry) -> bool {
    return kept[entry] = core.holds(user, dataset.pairs.indices[entry]);
  });
  progress.check();
  keepWhere(dataset.isInteraction, kept);
  keepWhere(dataset.inTestFile, kept);
  keepWhere(dataset.inValidationFile, kept);
  keepWhere(dataset.times, kept);
  dataset.summary.pairsFiltered = std::ssize(kept) - dataset.pairs.entries();
}

void dropUnusedIds(Dataset& dataset) {
  SparseMatrix& pairs = dataset.pairs;
  std::vector<bool> usedUsers(dataset.users.size());
  for (Index user = 0; user < pairs.rows(); ++user) usedUsers[user] = !pairs.row(user).empty();
  pairs.offsets.erase(std::unique(pairs.offsets.begin(), pairs.offsets.end()), pairs.offsets.end());
  keepIds(dataset.users, usedUsers);

  std::vector<bool> usedItems(dataset.items.size());
  Index unused = dataset.items.size();
  for (const Index item : pairs.indices) {
    if (usedItems[item]) continue;
    usedItems[item] = true;
    if (--unused == 0) return;
  }
  std::vector<Index> places(usedItems.size());
  pairs.columns = 0;
  for (std::size_t item = 0; item < places.size(); ++item)
    places[item] = usedItems[item] ? pairs.columns++ : 0;
  for (Index& item : pairs.indices) item = places[item];
  keepIds(dataset.items, usedItems);
  keepWhere(dataset.titles, usedItems);
}

}  // namespace asnmf
