#include "ui/compare/fitting_splitter.h"

#include <QEvent>
#include <QLayout>

#include "ui/widgets/controls.h"

namespace asnmf {

FittingSplitter::FittingSplitter(QWidget* upper, QWidget* lower) : QSplitter(Qt::Vertical) {
  for (QWidget* part : {upper, lower}) addWidget(part);
  setChildrenCollapsible(false);
  setStretchFactor(0, 1);
  connect(this, &QSplitter::splitterMoved, this, [this] { wasMoved_ = true; });
}

bool FittingSplitter::event(QEvent* event) {
  const bool handled = QSplitter::event(event);
  if (!wasMoved_ && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize)) {
    const QWidget* lower = widget(1);
    const int wanted =
        lower->hasHeightForWidth() ? lower->heightForWidth(width()) : lower->sizeHint().height();
    setSizes({std::max(1, height() - handleWidth() - wanted), wanted});
  }
  return handled;
}

}  // namespace asnmf
