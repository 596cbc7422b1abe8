#include "ui/widgets/refresher.h"

#include <QEvent>

#include "ui/workspace/workspace.h"

namespace asnmf {

Refresher::Refresher(QWidget* widget, std::function<void()> refresh)
    : QObject(widget), widget_(widget), refresh_(std::move(refresh)) {
  widget->installEventFilter(this);
}

void Refresher::request() {
  due_ = true;
  QMetaObject::invokeMethod(this, &Refresher::refreshIfDue, Qt::QueuedConnection);
}

void Refresher::follow(Workspace& workspace) {
  connect(&workspace, &Workspace::changed, this, &Refresher::request);
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &Refresher::request);
}

bool Refresher::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Show) refreshIfDue();
  return false;
}

void Refresher::refreshIfDue() {
  if (!due_ || !widget_->isVisible()) return;
  due_ = false;
  refresh_();
}

}  // namespace asnmf
