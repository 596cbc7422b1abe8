#pragma once

#include <set>

#include "core/data/dataset.h"
#include "core/models/fitted_model.h"
#include "core/study/document.h"

namespace asnmf {

inline IdKind opposite(IdKind kind) {
  return kind == IdKind::User ? IdKind::Item : IdKind::User;
}
inline QString nounOf(IdKind kind) {
  return kind == IdKind::User ? "user" : "item";
}
inline const IdTable& idsOf(const Dataset& dataset, IdKind kind) {
  return kind == IdKind::User ? dataset.users : dataset.items;
}
inline bool hasTitles(const Dataset& dataset, IdKind kind) {
  return kind == IdKind::Item && !dataset.titles.isEmpty();
}
// An item's title if it has one, or else the id.
inline QString idLabel(const Dataset& dataset, IdKind kind, Index index) {
  return kind == IdKind::User ? dataset.users.text(index) : dataset.itemLabel(index);
}

// For messages: "1214" (Alien)
QString quotedId(const Dataset& dataset, IdKind kind, Index index);

// The exact id, which is trimmed and composed as the import does.
std::optional<Index> findId(const Dataset& dataset, IdKind kind, const QString& id);
// Throws Error, naming the id and its near matches.
Index requireId(const Dataset& dataset, IdKind kind, const QString& id);

// Searches ids and titles as one types.
class IdSearch {
 public:
  IdSearch(DatasetPtr dataset, IdKind kind);

  // Those that hold every word, whatever its case and accents. The exact id comes first; then users are in
  // the order of their ids, and items in that of their popularity.
  std::vector<Index> matches(const QString& words) const;
  // How many pairs the file lists for it.
  Index pairsOf(Index index) const { return pairs_[index]; }

 private:
  DatasetPtr dataset_;
  IdKind kind_;
  std::vector<Index> pairs_;
  std::vector<Index> order_;
  QStringList texts_;  // Without case and accents.
};

// Those that the document leaves out of the lists of its shown dataset, which is `dataset`.
std::set<Index> excludedItems(const Document& document, const Dataset& dataset);

}  // namespace asnmf
