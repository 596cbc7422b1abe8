#pragma once

#include <QBoxLayout>
#include <QPushButton>

#include <optional>

#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// A row of controls and a status above some content. The page's long work follows the study, and runs only
// while the page is visible.
class ExplorePage : public QWidget {
 public:
  void requestRefresh() { refresher_->request(); }

 protected:
  // `purpose` names its jobs.
  ExplorePage(Workspace& workspace, QString purpose);

  Workspace& workspace() const { return workspace_; }
  // Not null in any of the functions below but adoptDataset() and dropResults().
  const DatasetPtr& dataset() const { return dataset_; }

  // An empty label is left out.
  void addControl(const QString& label, QWidget* control);
  void setContent(QWidget* content);
  // The status, which the state of any unfinished work follows.
  void setDescription(const QString& description);

  virtual void adoptDataset() {}
  virtual void followStudy() {}
  // Changes whenever the result of longWork() would.
  virtual std::uint64_t workFingerprint() const = 0;
  virtual JobQueue::Work longWork() = 0;
  virtual void dropResults() = 0;
  virtual void showResults() = 0;

  // Short work on the results, such as one list. It replaces the last query.
  template <class Compute, class Take>
  void query(const Compute& compute, const Take& take) {
    start(query_, [compute, take](const JobQueue::Context& job) {
      job.deliver([take, value = compute(job.progress)] { take(value); });
    });
  }
  void cancelQuery() { cancel(query_); }

  void hideEvent(QHideEvent* event) override;

 private:
  struct PageJob {
    QString purpose;
    bool unfinished = false;
    QString failure = {};
  };

  void refresh();
  void start(PageJob& pageJob, const JobQueue::Work& work);
  void cancel(PageJob& pageJob);
  void forgetWork();
  void showStatus();

  Workspace& workspace_;
  DatasetPtr dataset_;
  PageJob work_;
  PageJob query_;
  std::optional<std::uint64_t> fingerprint_;
  bool studyJustChanged_ = false;
  QString description_;
  QWidget* controls_;
  QWidget* content_ = nullptr;
  QLabel* status_;
  QPushButton* resume_;
  Refresher* refresher_;
};

// Side by side or one above the other, with handles between them. `sizes` are proportions.
QWidget* splitPanes(Qt::Orientation orientation, const QWidgetList& panes, const QList<int>& sizes);

}  // namespace asnmf
