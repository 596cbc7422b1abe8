#include "core/data/dataset.h"

#include <xxhash.h>

#include <algorithm>

namespace asnmf {

std::int64_t Dataset::interactions() const {
  return std::count(isInteraction.begin(), isInteraction.end(), 1);
}

QString Dataset::itemLabel(Index item) const {
  return titles.isEmpty() || titles[item].isEmpty() ? items.text(item) : titles[item];
}

DatasetPtr share(Dataset dataset) {
  std::uint64_t hash = 0;
  const auto add = [&hash](const auto& array) {
    hash = XXH3_64bits_withSeed(array.data(), array.size() * sizeof(array[0]), hash);
  };
  add(dataset.users.keys());
  add(dataset.items.keys());
  add(dataset.pairs.offsets);
  add(dataset.pairs.indices);
  add(dataset.pairs.values);
  add(dataset.isInteraction);
  add(dataset.inTestFile);
  add(dataset.times);
  dataset.contentHash = hash;
  return std::make_shared<const Dataset>(std::move(dataset));
}

}  // namespace asnmf
