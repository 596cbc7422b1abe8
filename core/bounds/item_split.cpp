#include "core/bounds/item_split.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/kernels/dense.h"

namespace asnmf {
namespace {

std::vector<bool> markItems(Index count, std::span<const Index> items) {
  std::vector<bool> marked(count);
  for (const Index item : items) marked[item] = true;
  return marked;
}

}  // namespace

ItemSplit splitItems(const SparseMatrix& byUser, const std::vector<std::uint64_t>& itemKeys, int rate,
                     int seed) {
  const std::vector<bool> occupied = markItems(byUser.columns, byUser.indices);
  std::vector<Index> items = indicesBelow(byUser.columns);
  std::erase_if(items, [&](Index item) { return !occupied[item]; });
  const std::uint64_t key = keyOf(seed, purpose("item split"));
  std::ranges::sort(items, {}, [&](Index item) { return std::pair(mix(key ^ itemKeys[item]), item); });
  const auto cut = items.begin() + std::ssize(items) * rate / 100;
  if (cut == items.begin() || cut == items.end()) {
    throw Error(QString("There are too few items to fit %1% of them and hold out the rest: only %2.")
                    .arg(QString::number(rate), formatCount(std::ssize(items))));
  }
  return {{items.begin(), cut}, {cut, items.end()}};
}

SparseMatrix keepItems(const SparseMatrix& byUser, std::span<const Index> items) {
  const std::vector<bool> kept = markItems(byUser.columns, items);
  return byUser.filtered([&](Index, std::int64_t entry) { return kept[byUser.indices[entry]]; });
}

std::vector<double> valuesAt(const std::vector<double>& byItem, std::span<const Index> items) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Index item : items) values.push_back(byItem[item]);
  return values;
}

}  // namespace asnmf
