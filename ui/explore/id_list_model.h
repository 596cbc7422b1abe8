#pragma once

#include <QAbstractTableModel>

#include "core/explore/known_values.h"

namespace asnmf {

// The users or items that match a search: a name, and how many pairs the file lists for it.
class IdListModel : public QAbstractTableModel {
 public:
  // With `ticked`, which must outlive it, the names have check boxes.
  IdListModel(IdKind kind, const KnownValues* ticked, QObject* parent)
      : QAbstractTableModel(parent), kind_(kind), ticked_(ticked) {}

  void setDataset(const DatasetPtr& dataset);
  void search(const QString& words);
  Index at(int row) const { return matches_[row]; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  IdKind kind_;
  const KnownValues* ticked_;
  DatasetPtr dataset_;
  std::optional<IdSearch> search_;
  std::vector<Index> matches_;
};

}  // namespace asnmf
