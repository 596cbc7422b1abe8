#include "ui/widgets/side_list.h"

#include <QStyledItemDelegate>

#include "ui/theme/theme.h"

namespace asnmf {
namespace {

// The current entry looks like the current page of a pageBar().
class SideEntries : public QStyledItemDelegate {
 public:
  explicit SideEntries(QListWidget* list) : QStyledItemDelegate(list), list_(list) {}

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QRect room(0, 0, list_->width() - 2 * kPad, 0);
    return option.fontMetrics.boundingRect(room, Qt::TextWordWrap, index.data().toString())
        .size()
        .grownBy(kMargins);
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QPalette& palette = list_->palette();
    const bool isHeading = !index.flags().testFlag(Qt::ItemIsEnabled);
    const bool isCurrent = index == list_->currentIndex();
    if (isCurrent) {
      drawPanel(*painter, option.rect, palette.color(QPalette::Base),
                palette.color(list_->hasFocus() ? QPalette::Highlight : QPalette::Mid));
    }
    painter->setFont(isHeading ? fontOf(TextSize::Small, QFont::Bold) : option.font);
    painter->setPen(palette.color(isHeading   ? QPalette::PlaceholderText
                                  : isCurrent ? QPalette::Link
                                              : QPalette::Text));
    painter->drawText(option.rect.marginsRemoved(kMargins).translated(0, isHeading ? kTight : 0),
                      Qt::TextWordWrap | Qt::AlignVCenter, index.data().toString());
  }

 private:
  static constexpr QMargins kMargins{kGap, kGap - 2, kGap, kGap - 2};

  const QListWidget* list_;
};

}  // namespace

SideList::SideList() {
  setItemDelegate(new SideEntries(this));
  setFrameShape(QFrame::NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setSelectionMode(QAbstractItemView::SingleSelection);
  viewport()->setAutoFillBackground(false);
  setFixedWidth(14 * fontMetrics().height());
}

QListWidgetItem* SideList::addEntry(const QString& heading, const QString& text) {
  const QListWidgetItem* last = item(count() - 1);
  if (last == nullptr || last->data(kHeadingRole) != heading)
    (new QListWidgetItem(heading, this))->setFlags(Qt::NoItemFlags);
  auto* entry = new QListWidgetItem(text, this);
  entry->setData(kEntryRole, last == nullptr ? 0 : last->data(kEntryRole).toInt() + 1);
  entry->setData(kHeadingRole, heading);
  return entry;
}

}  // namespace asnmf
