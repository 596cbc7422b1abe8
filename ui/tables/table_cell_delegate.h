#pragma once

#include <QStyledItemDelegate>

#include "ui/tables/table_model.h"

namespace asnmf {

// Draws a TableModel's cells: marks beside aligned digits, stale cells dimmed, rules between groups.
class TableCellDelegate : public QStyledItemDelegate {
 public:
  explicit TableCellDelegate(TableModel* model) : QStyledItemDelegate(model), model_(model) {}

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const TableModel* model_;
};

}  // namespace asnmf
