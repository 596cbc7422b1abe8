#include "ui/explore/id_list_model.h"

#include "core/base/text.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {

void IdListModel::setDataset(const DatasetPtr& dataset) {
  beginResetModel();
  dataset_ = dataset;
  search_.reset();
  matches_.clear();
  if (dataset) matches_ = search_.emplace(dataset, kind_).matches({});
  endResetModel();
}

void IdListModel::search(const QString& words) {
  if (!search_) return;
  beginResetModel();
  matches_ = search_->matches(words);
  endResetModel();
}

int IdListModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(matches_.size());
}

int IdListModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : 2;
}

QVariant IdListModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const Index id = at(index.row());
  const bool isName = index.column() == 0;
  switch (role) {
    case Qt::DisplayRole:
    case Qt::EditRole:
      return isName ? idLabel(*dataset_, kind_, id) : formatCount(search_->pairsOf(id));
    case Qt::ToolTipRole:
      return plainToolTip(nounOf(kind_) + ' ' + quotedId(*dataset_, kind_, id));
    case Qt::TextAlignmentRole:
      return headerData(index.column(), Qt::Horizontal, role);
    case Qt::CheckStateRole:
      if (ticked_ == nullptr || !isName) return {};
      return ticked_->contains(id) ? Qt::Checked : Qt::Unchecked;
    default:
      return {};
  }
}

QVariant IdListModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::TextAlignmentRole)
    return (Qt::AlignVCenter | (section == 0 ? Qt::AlignLeft : Qt::AlignRight)).toInt();
  if (role != Qt::DisplayRole) return {};
  if (section == 0) return matches_.empty() ? "No match" : formatCount(std::ssize(matches_), nounOf(kind_));
  return kind_ == IdKind::User ? "Items" : "Users";
}

}  // namespace asnmf
