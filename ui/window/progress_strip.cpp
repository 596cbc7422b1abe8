#include "ui/window/progress_strip.h"

#include <QStatusTipEvent>

#include "ui/widgets/controls.h"

namespace asnmf {

ProgressStrip::ProgressStrip(Workspace& workspace, QWidget& window)
    : jobs_(workspace.jobs()),
      text_(noteLabel()),
      bar_(described(new QProgressBar, "Progress", "How far the work under way is.")) {
  constexpr int kMessageMs = 5000;
  text_->setObjectName("activity");
  text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  bar_->setTextVisible(false);
  bar_->setFixedHeight(kGap - 2);
  QPushButton* stop = linkButton("Stop", "Stops all work under way (Esc). Finished results are kept.",
                                 [&workspace] { workspace.stop(); });
  stop->setShortcut(Qt::Key_Escape);
  work_ = paneOf(inRow({{bar_, 1}, stop}, kGap));
  layOut(this, inColumn({text_, work_}, 0), {kPad, kGap, kPad, kGap});
  messageShown_.setSingleShot(true);
  messageShown_.setInterval(kMessageMs);
  window.installEventFilter(this);
  hide();

  connect(&messageShown_, &QTimer::timeout, this, [this] {
    message_.clear();
    refresh();
  });
  connect(&jobs_, &JobQueue::runningChanged, this, &ProgressStrip::refresh);
  connect(&jobs_, &JobQueue::progressed, this, &ProgressStrip::showProgress);
}

bool ProgressStrip::eventFilter(QObject* /*watched*/, QEvent* event) {
  const QString tip =
      event->type() == QEvent::StatusTip ? static_cast<QStatusTipEvent*>(event)->tip() : QString();
  if (tip.isEmpty()) return false;
  message_ = tip;
  messageShown_.start();
  refresh();
  return false;
}

void ProgressStrip::showProgress(const Progress::State& state) {
  constexpr int kSteps = 1000;
  activity_ = timeLeft_.describe(state, clock_.seconds());
  bar_->setMaximum(state.total > 0 ? kSteps : 0);
  bar_->setValue(static_cast<int>(kSteps * state.share()));
  refresh();
}

void ProgressStrip::refresh() {
  if (jobs_.isIdle()) {
    timeLeft_ = {};
    activity_.clear();
    bar_->reset();
  }
  text_->setText(message_.isEmpty() ? activity_ : message_);
  work_->setVisible(!jobs_.isIdle());
  setVisible(!jobs_.isIdle() || !message_.isEmpty());
}

}  // namespace asnmf
