#include "ui/tables/table_model.h"

#include <cmath>

#include "core/base/text.h"
#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"
#include "ui/widgets/dialogs.h"

namespace asnmf {
namespace {

QString cellToolTip(const TableCell& cell) {
  QString text = cell.number ? formatNumber(*cell.number, 6) : cell.text;
  if (cell.number && !cell.margin && *cell.number == std::round(*cell.number)) text = cell.text;
  if (cell.margin) text += " ± " + formatNumber(*cell.margin) + " (95% interval)";
  return plainToolTip(cell.stale ? text + "\nOut of date" : text);
}

}  // namespace

void TableModel::setTable(const Table& table) {
  const bool reshaped = table.columns.size() != columnCount() || std::ssize(table.rows) != rowCount();
  if (reshaped) beginResetModel();
  table_ = table;
  numeric_.clear();
  longestMarks_.clear();
  for (int column = 0; column < columnCount(); ++column) {
    numeric_.push_back(isNumericColumn(table_, column));
    longestMarks_ << asnmf::longestMark(table_, column);
  }
  if (reshaped) return endResetModel();
  if (columnCount() > 0) Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
  if (hasIndex(0, 0)) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const TableCell& cell = cellAt(table_, index.row(), index.column());
  if (role == Qt::DisplayRole) return QString(cell.text + cell.mark);
  if (role == Qt::ToolTipRole) return cellToolTip(cell);
  return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::DisplayRole) return table_.columns[section];
  if (role == Qt::ToolTipRole) return plainToolTip(fullHeading(table_, section));
  if (role == Qt::AccessibleTextRole) return fullHeading(table_, section);
  return {};
}

}  // namespace asnmf
