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
  narrowHeadings_.resize(table_.columns.size());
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

QString TableModel::heading(int column, bool narrow) const {
  QString text = table_.columns[column].simplified();
  for (qsizetype away = 0; narrow && away < text.size() / 2; ++away) {
    for (const qsizetype at : {text.size() / 2 - away, text.size() / 2 + away}) {
      if (text[at] == ' ') return text.replace(at, 1, '\n');
    }
  }
  return text;
}

void TableModel::setNarrowHeading(int column, bool narrow) {
  if (narrowHeadings_[column] == narrow) return;
  narrowHeadings_[column] = narrow;
  Q_EMIT headerDataChanged(Qt::Horizontal, column, column);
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
  if (role == Qt::TextAlignmentRole) return alignment(index.column());
  return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
  if (role == Qt::DisplayRole) return heading(section, narrowHeadings_[section]);
  if (role == Qt::ToolTipRole) return plainToolTip(fullHeading(table_, section));
  if (role == Qt::AccessibleTextRole) return fullHeading(table_, section);
  if (role == Qt::TextAlignmentRole) return alignment(section);
  return {};
}

int TableModel::alignment(int column) const {
  return (Qt::AlignVCenter | (numeric_[column] ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

}  // namespace asnmf
