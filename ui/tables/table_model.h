#pragma once

#include <QAbstractTableModel>

#include <vector>

#include "core/figures/table.h"

namespace asnmf {

inline constexpr int kCellInset = 6;  // Between a column's edge and its text.

class TableModel : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void setTable(const Table& table);
  const Table& table() const { return table_; }
  bool isNumeric(int column) const { return numeric_[column]; }
  // The longest mark in a column, for which all of its cells leave room.
  const QString& longestMark(int column) const { return longestMarks_[column]; }

  // A heading as shown: narrow ones are broken at the space nearest their middle.
  QString heading(int column, bool narrow) const;
  void setNarrowHeading(int column, bool narrow);

  int rowCount(const QModelIndex& parent = {}) const override;
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  int alignment(int column) const;

  Table table_;
  std::vector<bool> numeric_;
  QStringList longestMarks_;
  std::vector<bool> narrowHeadings_;
};

}  // namespace asnmf
