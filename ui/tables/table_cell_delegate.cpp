#include "ui/tables/table_cell_delegate.h"

#include <QApplication>
#include <QPainter>

#include "core/figures/table_columns.h"
#include "core/figures/table_formats.h"

namespace asnmf {
namespace {

QFont cellFont(QFont font, const TableCell& cell) {
  font.setBold(cell.bold);
  font.setItalic(cell.stale);
  font.setUnderline(cell.underlined);
  return font;
}

}  // namespace

void TableCellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                              const QModelIndex& index) const {
  const TableCell& cell = cellAt(model_->table(), index.row(), index.column());
  QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
  painter->save();
  if (hasRuleAbove(model_->table(), index.row())) {
    painter->setPen(option.palette.color(QPalette::Mid));
    painter->drawLine(option.rect.topLeft(), option.rect.topRight());
  }
  const bool selected = option.state.testFlag(QStyle::State_Selected);
  QColor colour = option.palette.color(selected ? QPalette::HighlightedText : QPalette::Text);
  if (cell.stale) colour.setAlphaF(0.5F);
  painter->setPen(colour);
  painter->setFont(cellFont(option.font, cell));

  const int markWidth = option.fontMetrics.horizontalAdvance(model_->longestMark(index.column()));
  const QRect area = option.rect.adjusted(kCellInset, 0, -kCellInset - markWidth, 0);
  const QString text =
      painter->fontMetrics().elidedText(cell.text.simplified(), Qt::ElideRight, area.width());
  QRect used;
  painter->drawText(area, index.data(Qt::TextAlignmentRole).toInt(), text, &used);
  QFont markFont = option.font;
  markFont.setPixelSize(QFontInfo(option.font).pixelSize() * 5 / 6);
  painter->setFont(markFont);
  painter->drawText(used.right() + 2, used.top() + painter->fontMetrics().ascent() - 1, cell.mark);
  painter->restore();
}

QSize TableCellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const TableCell& cell = cellAt(model_->table(), index.row(), index.column());
  const int width = QFontMetrics(cellFont(option.font, cell)).horizontalAdvance(cell.text) +
                    option.fontMetrics.horizontalAdvance(model_->longestMark(index.column()));
  return {width + 2 * kCellInset + 2, option.fontMetrics.height()};
}

}  // namespace asnmf
