#pragma once

#include <QString>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace asnmf {

// The one canonical order of ids: shorter first, then by bytes, so that whole numbers sort as numbers.
inline bool idLess(std::string_view a, std::string_view b) {
  return a.size() != b.size() ? a.size() < b.size() : a < b;
}

// The ids of all users or all items, as UTF-8 text.
class IdTable {
 public:
  IdTable() = default;
  // `ids` are distinct and sorted by idLess.
  explicit IdTable(std::vector<std::string> ids);
  // The ids prefix + "1" to prefix + count.
  static IdTable numbered(Index count, const std::string& prefix = {});

  Index size() const { return static_cast<Index>(ids_.size()); }
  const std::string& id(Index index) const { return ids_[index]; }
  QString text(Index index) const { return QString::fromStdString(ids_[index]); }
  std::optional<Index> find(std::string_view id) const;

  // A hash of each id, which keys everything random about that user or item.
  const std::vector<std::uint64_t>& keys() const { return keys_; }

 private:
  std::vector<std::string> ids_;
  std::vector<std::uint64_t> keys_;
};

}  // namespace asnmf
