#include "ui/widgets/popover.h"

#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>

#include "ui/widgets/controls.h"

namespace asnmf {

void showPopover(QWidget* anchor, QWidget* content) {
  QWidget* window = anchor->window();
  auto* popover = new QWidget(window, Qt::Popup);
  popover->setAttribute(Qt::WA_DeleteOnClose);
  // Or a click on the anchor would close it and open it again.
  popover->setAttribute(Qt::WA_NoMouseReplay);
  popover->setAccessibleName(anchor->accessibleName() + " panel");
  popover->setBackgroundRole(QPalette::PlaceholderText);  // It shows as the edge.
  popover->setAutoFillBackground(true);
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setWidgetResizable(true);
  layOut(popover, inColumn({area}), {1, 1, 1, 1});
  content->setContentsMargins(kPad, kPad, kPad, kPad);
  content->setBackgroundRole(QPalette::Base);
  content->setForegroundRole(QPalette::WindowText);
  area->setWidget(content);

  const QRect room = window->geometry().marginsRemoved({kGap, kGap, kGap, kGap});
  const int width =
      std::min(std::max(content->minimumWidth(), content->minimumSizeHint().width()), room.width());
  const int height =
      content->hasHeightForWidth() ? content->heightForWidth(width) : content->sizeHint().height();
  QRect box({}, QSize(width, height) + QSize(2, 2));
  if (box.height() > room.height()) box.setWidth(box.width() + area->verticalScrollBar()->sizeHint().width());
  box.setSize(box.size().boundedTo(room.size()));
  const QRect beside(anchor->mapToGlobal(QPoint()), anchor->size());
  const bool fitsBelow = beside.bottom() + kTight + box.height() <= room.bottom();
  const int top = fitsBelow ? beside.bottom() + kTight : beside.top() - kTight - box.height();
  box.moveTo(std::clamp(beside.left(), room.left(), room.right() + 1 - box.width()),
             std::max(top, room.top()));
  popover->setGeometry(box);
  popover->show();
  area->setFocus();
}

}  // namespace asnmf
