#include "core/data/id_table.h"

#include <xxhash.h>

#include <algorithm>

namespace asnmf {

IdTable::IdTable(std::vector<std::string> ids) : ids_(std::move(ids)) {
  keys_.reserve(ids_.size());
  for (const std::string& id : ids_) keys_.push_back(XXH3_64bits(id.data(), id.size()));
}

IdTable IdTable::numbered(Index count, const std::string& prefix) {
  std::vector<std::string> ids;
  ids.reserve(count);
  for (Index number = 1; number <= count; ++number) ids.push_back(prefix + std::to_string(number));
  return IdTable(std::move(ids));
}

std::optional<Index> IdTable::find(std::string_view id) const {
  const auto found = std::lower_bound(ids_.begin(), ids_.end(), id, idLess);
  if (found == ids_.end() || *found != id) return std::nullopt;
  return static_cast<Index>(found - ids_.begin());
}

}  // namespace asnmf
