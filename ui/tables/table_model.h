#pragma once

#include <QAbstractTableModel>

#include <vector>

#include "core/figures/table.h"

namespace asnmf {

class TableModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setTable(const Table& table);
  const Table& table() const { return table_; }
  bool isNumeric(int column) const { return numeric_[column]; }
  Qt::Alignment sideOf(int column) const { return isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft; }
  // The longest mark in a column, for which all of its cells leave room.
  const QString& longestMark(int column) const { return longestMarks_[column]; }

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  Table table_;
  std::vector<bool> numeric_;
  QStringList longestMarks_;
};

}  // namespace asnmf
