#include "core/io/building/activity_filter.h"

#include <algorithm>
#include <utility>

namespace asnmf {
namespace {

// One side of the bipartite graph of interactions, for peeling it to its k-core.
struct GraphSide {
  SparseMatrix neighbours;
  Index minimum = 0;
  std::vector<Index> degrees = {};
  std::vector<Index> leaving = {};

  bool stays(Index node) const { return degrees[node] >= minimum; }

  void countDegrees() {
    for (Index node = 0; node < neighbours.rows(); ++node) {
      degrees.push_back(neighbours.row(node).size());
      if (!stays(node)) leaving.push_back(node);
    }
  }

  void takeLeavingFrom(GraphSide& other, const Progress& progress) {
    for (const Index node : std::exchange(leaving, {})) {
      progress.check();
      for (const Index neighbour : neighbours.row(node).indices) {
        if (other.degrees[neighbour]-- == other.minimum) other.leaving.push_back(neighbour);
      }
    }
  }
};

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
  if (minPerUser == 0 && minPerItem == 0) return;
  progress.report("Removing users and items with few interactions");
  GraphSide users{dataset.pairs.filtered([&](Index, std::int64_t entry) {
                    return dataset.isInteraction[entry] != 0 &&
                           (dataset.inTestFile.empty() || dataset.inTestFile[entry] == 0);
                  }),
                  minPerUser};
  progress.check();
  GraphSide items{users.neighbours.transposed(), minPerItem};
  users.countDegrees();
  items.countDegrees();
  while (!users.leaving.empty() || !items.leaving.empty()) {
    users.takeLeavingFrom(items, progress);
    items.takeLeavingFrom(users, progress);
  }
  std::vector<bool> kept(dataset.pairs.entries());
  dataset.pairs = dataset.pairs.filtered([&](Index user, std::int64_t entry) -> bool {
    return kept[entry] = users.stays(user) && items.stays(dataset.pairs.indices[entry]);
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
