#include "ui/widgets/popover.h"

#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>

#include "ui/theme/theme.h"

namespace asnmf {

void showPopover(QWidget* anchor, QWidget* content) {
  QWidget* window = anchor->window();
  auto* popover = new QScrollArea(window);
  popover->setWindowFlags(Qt::Popup);
  popover->setAttribute(Qt::WA_DeleteOnClose);
  // Or a click on the anchor would close it and open it again.
  popover->setAttribute(Qt::WA_NoMouseReplay);
  popover->setAccessibleName(anchor->accessibleName() + " panel");
  popover->setFrameShape(QFrame::Box);
  popover->setForegroundRole(QPalette::PlaceholderText);
  popover->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  popover->setWidgetResizable(true);
  content->setContentsMargins(kPad, kPad, kPad, kPad);
  content->setBackgroundRole(QPalette::Base);
  content->setForegroundRole(QPalette::WindowText);
  popover->setWidget(content);

  const QRect room = window->geometry().marginsRemoved({kGap, kGap, kGap, kGap});
  const int width =
      std::min(std::max(content->minimumWidth(), content->minimumSizeHint().width()), room.width());
  const int height =
      content->hasHeightForWidth() ? content->heightForWidth(width) : content->sizeHint().height();
  QRect box({}, QSize(width, height) + 2 * QSize(popover->frameWidth(), popover->frameWidth()));
  if (box.height() > room.height())
    box.setWidth(box.width() + popover->verticalScrollBar()->sizeHint().width());
  box.setSize(box.size().boundedTo(room.size()));
  const QRect beside(anchor->mapToGlobal(QPoint()), anchor->size());
  const bool fitsBelow = beside.bottom() + kTight + box.height() <= room.bottom();
  const int top = fitsBelow ? beside.bottom() + kTight : beside.top() - kTight - box.height();
  box.moveTo(std::clamp(beside.left(), room.left(), room.right() + 1 - box.width()),
             std::max(top, room.top()));
  popover->setGeometry(box);
  popover->show();
  popover->setFocus();
}

}  // namespace asnmf
