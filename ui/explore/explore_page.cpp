#include "ui/explore/explore_page.h"

#include <QHideEvent>
#include <QThread>

#include <utility>

#include "ui/tables/table_view.h"

namespace asnmf {

ExplorePage::ExplorePage(Workspace& workspace, QString purpose)
    : workspace_(workspace),
      work_{std::move(purpose)},
      query_{work_.purpose + " query"},
      controls_(paneOf(inRow({controlRow_, {Gap{}, 1}, buttonRow_}, kGap))),
      status_(noteLabel()),
      resume_(linkButton("Resume", "Starts the work that was stopped again.", [this] { resume(); })),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  status_->setAccessibleName("Status");
  status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  layOut(this, inColumn({controls_, {empty_, 1}, inRow({{status_, 1}, resume_})}, kGap));

  connect(&workspace, &Workspace::datasetChanged, this, [this] {
    forgetWork();
    // A hidden page is not refreshed, and would keep the old data in memory.
    if (dataset_ && dataset_ != workspace_.dataset()) {
      dataset_.reset();
      adoptDataset();
    }
    requestRefresh();
  });
  connect(&workspace, &Workspace::studyChanged, this, [this] {
    studyJustChanged_ = isVisible();
    if (!isVisible() && work_.unfinished && fingerprint_ != workFingerprint()) forgetWork();
    requestRefresh();
  });
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ExplorePage::showStatus);
}

void ExplorePage::addControl(const QString& label, QWidget* control) {
  if (!controlRow_->isEmpty()) controlRow_->addSpacing(kGap);
  if (!label.isEmpty()) controlRow_->addWidget(labelFor(label, control));
  controlRow_->addWidget(control);
}

void ExplorePage::addButton(QWidget* button) {
  buttonRow_->addWidget(button);
}

void ExplorePage::addBanner(QWidget* banner) {
  static_cast<QBoxLayout*>(layout())->insertWidget(1, banner);
}

void ExplorePage::setContent(QWidget* content) {
  static_cast<QBoxLayout*>(layout())->insertWidget(layout()->indexOf(empty_), content_ = content, 1);
  // Or all of its parts would count towards the least size of the window.
  content->hide();
}

void ExplorePage::showContent() {
  instead_.reset();
  showStatus();
}

void ExplorePage::showInstead(const QString& sentence) {
  instead_ = sentence;
  showStatus();
}

void ExplorePage::setDescription(const QString& description) {
  description_ = description;
  showStatus();
}

void ExplorePage::refresh() {
  const bool isOther = dataset_ != workspace_.dataset();
  dataset_ = workspace_.dataset();
  controls_->setVisible(dataset_ != nullptr);
  showStatus();
  if (!dataset_) return;
  if (isOther) adoptDataset();
  followStudy();
  // Debounced, so that a slider that is being dragged replaces this job before it has cost anything.
  constexpr unsigned kDebounceMs = 250;
  const unsigned delayMs = std::exchange(studyJustChanged_, false) ? kDebounceMs : 0;
  if (fingerprint_ != workFingerprint()) {
    forgetWork();
    fingerprint_ = workFingerprint();
    start(work_, [delayMs, work = longWork()](const JobQueue::Context& job) {
      QThread::msleep(delayMs);
      job.progress.check();
      work(job);
    });
  }
  showResults();
}

void ExplorePage::start(PageJob& pageJob, const JobQueue::Work& work) {
  pageJob = {pageJob.purpose, true};
  workspace_.jobs().submit(
      pageJob.purpose,
      [&pageJob, work](const JobQueue::Context& job) {
        work(job);
        job.deliver([&pageJob] { pageJob.unfinished = false; });
      },
      [this, &pageJob](const std::exception_ptr& failure) {
        pageJob = {pageJob.purpose, false, messageOf(failure)};
        showStatus();
      });
}

void ExplorePage::cancel(PageJob& pageJob) {
  pageJob = {pageJob.purpose};
  workspace_.jobs().stop(pageJob.purpose);
  showStatus();
}

void ExplorePage::forgetWork() {
  fingerprint_.reset();
  description_.clear();
  instead_ = QString();
  cancel(work_);
  cancel(query_);
  dropResults();
}

void ExplorePage::resume() {
  if (work_.unfinished) forgetWork();
  requestRefresh();
}

void ExplorePage::hideEvent(QHideEvent* event) {
  // A minimised window goes on working.
  if (event->spontaneous()) return;
  if (work_.unfinished && !outlastsPage()) forgetWork();
  cancel(query_);
  requestRefresh();
}

void ExplorePage::showStatus() {
  const auto wasStopped = [this](const PageJob& pageJob) {
    return pageJob.unfinished && !workspace_.jobs().isRunning(pageJob.purpose);
  };
  const bool stopped = wasStopped(work_) || wasStopped(query_);
  const QString failure = work_.failure.isEmpty() ? query_.failure : work_.failure;
  const QString state = !dataset_            ? "Exploring needs the data, which are not loaded."
                        : !failure.isEmpty() ? failure
                        : stopped            ? "Stopped."
                        : work_.unfinished && instead_.value_or(QString()).isEmpty() ? "Training…"
                                                                                     : "";
  const bool isEmpty = instead_ || !dataset_;
  empty_->say(state.isEmpty() ? instead_.value_or(QString()) : state, stopped ? "Resume" : "",
              [this] { resume(); });
  empty_->setVisible(isEmpty);
  content_->setVisible(!isEmpty);
  status_->setText((description_ + ' ' + state).trimmed());
  status_->setVisible(!isEmpty && !status_->text().isEmpty());
  resume_->setVisible(!isEmpty && stopped);
}

QSplitter* splitPanes(Qt::Orientation orientation, const QWidgetList& panes, const QList<int>& sizes) {
  auto* splitter = new QSplitter(orientation);
  splitter->setChildrenCollapsible(false);
  splitter->setHandleWidth(kGap);
  QList<int> large;
  for (qsizetype pane = 0; pane < panes.size(); ++pane) {
    splitter->addWidget(qobject_cast<TableView*>(panes[pane]) != nullptr ? cardOf(inRow({panes[pane]}))
                                                                         : panes[pane]);
    // Sizes that are too large are all scaled down alike, whatever the panes' own hints.
    large.append(1000 * sizes[pane]);
  }
  splitter->setSizes(large);
  return splitter;
}

}  // namespace asnmf
