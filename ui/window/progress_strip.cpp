#include "ui/window/progress_strip.h"

#include <QProgressBar>
#include <QPushButton>

#include "core/base/stopwatch.h"
#include "core/base/time_left.h"
#include "ui/widgets/controls.h"

namespace asnmf {

QStatusBar* makeProgressStrip(Workspace& workspace) {
  constexpr int kSteps = 1000;
  constexpr qint64 kLeastTotalInPercent = 10'000;
  auto* strip = new QStatusBar;
  QLabel* activity = plainLabel("Ready");
  activity->setWordWrap(false);
  activity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  activity->setIndent(6);
  auto* bar = described(new QProgressBar, "Progress", "How far the work under way is.");
  bar->setFixedWidth(200);
  auto* stop = described(new QPushButton("Stop"), "Stop",
                         "Stops all work under way (Esc). Finished results are kept.");
  stop->setShortcut(Qt::Key_Escape);
  strip->addWidget(activity, 1);
  strip->addPermanentWidget(bar);
  strip->addPermanentWidget(stop);

  JobQueue& jobs = workspace.jobs();
  const auto timeLeft = std::make_shared<TimeLeft>();
  const auto showState = [=, &jobs] {
    stop->setEnabled(!jobs.isIdle());
    if (!jobs.isIdle()) return;
    *timeLeft = {};
    bar->hide();
    activity->setText("Ready");
  };
  showState();
  QObject::connect(&jobs, &JobQueue::runningChanged, strip, showState);
  QObject::connect(
      &jobs, &JobQueue::progressed, strip,
      [=, clock = Stopwatch()](const QString& text, qint64 done, qint64 total) {
        const QString left = timeLeft->phrase(done, total, clock.seconds());
        activity->setText(left.isEmpty() ? text : text + " (" + left + ')');
        bar->setMaximum(total > 0 ? kSteps : 0);
        bar->setValue(total > 0 ? static_cast<int>(kSteps * std::min(done, total) / total) : 0);
        // A large total counts bytes or rows, which read better as a percentage.
        bar->setFormat(total < kLeastTotalInPercent ? QString("%1 of %2").arg(done).arg(total) : "%p%");
        bar->show();
      });
  QObject::connect(stop, &QPushButton::clicked, &workspace, &Workspace::stop);
  return strip;
}

}  // namespace asnmf
