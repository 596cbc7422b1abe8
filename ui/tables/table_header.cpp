#include "ui/tables/table_header.h"

#include <QPainter>

#include <algorithm>

#include "core/figures/table_columns.h"
#include "ui/tables/table_model.h"

namespace asnmf {
namespace {

constexpr int kHeadingMargin = 3;  // Above and below.

}  // namespace

TableHeader::TableHeader(const TableModel* model, QWidget* parent)
    : QHeaderView(Qt::Horizontal, parent), model_(model) {
  setSectionsClickable(true);
  setResizeContentsPrecision(200);
  setMinimumSectionSize(1);
}

int TableHeader::spanRowHeight() const {
  return model_->table().spans.empty() ? 0 : fontMetrics().height() + 2 * kHeadingMargin;
}

int TableHeader::markRoom(int column) const {
  return fontMetrics().horizontalAdvance(model_->longestMark(column));
}

int TableHeader::widthFor(int column, bool narrow) const {
  int width = fontMetrics().size(0, model_->heading(column, narrow)).width() + markRoom(column);
  if (const ColumnSpan* span = spanOver(model_->table(), column))
    width = std::max(width, fontMetrics().horizontalAdvance(span->label) / span->count);
  return width + 2 * kCellInset + 2;
}

QSize TableHeader::sizeHint() const {
  int height = fontMetrics().height();
  for (int column = 0; column < model_->columnCount(); ++column)
    height =
        std::max(height, fontMetrics()
                             .size(0, model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString())
                             .height());
  return {length(), spanRowHeight() + height + 2 * kHeadingMargin + 1};
}

void TableHeader::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  const QRect all = viewport()->rect();
  const QColor ink = palette().color(QPalette::ButtonText);
  const QColor rule = palette().color(QPalette::Mid);
  painter.fillRect(all, palette().button());
  painter.fillRect(all.left(), all.bottom(), all.width(), 1, rule);
  painter.setPen(ink);
  const auto draw = [&](const QRect& box, int alignment, const QString& text) {
    QStringList lines = text.split('\n');
    for (QString& line : lines) line = fontMetrics().elidedText(line, Qt::ElideRight, box.width());
    painter.drawText(box, alignment, lines.join('\n'));
  };
  const int top = spanRowHeight();
  for (int column = 0; column < std::min(count(), model_->columnCount()); ++column) {
    const QRect box(sectionViewportPosition(column), top, sectionSize(column), all.height() - top);
    draw(box.adjusted(kCellInset, 0, -kCellInset - markRoom(column), -kHeadingMargin - 1),
         Qt::AlignBottom | (model_->isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft),
         model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
    if (column > 0)
      painter.fillRect(box.left(), top + kHeadingMargin, 1, box.height() - 2 * kHeadingMargin, rule);
  }
  for (const ColumnSpan& span : model_->table().spans) {
    const int last = std::min(span.first + span.count, count()) - 1;
    if (span.label.isEmpty() || span.first < 0 || last < span.first) continue;
    const int left = sectionViewportPosition(span.first) + kCellInset;
    const QRect box(left, 0, sectionViewportPosition(last) + sectionSize(last) - kCellInset - left, top);
    draw(box & all, Qt::AlignCenter, span.label.simplified());  // It stays in sight while its columns scroll.
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, rule);
  }
}

}  // namespace asnmf
