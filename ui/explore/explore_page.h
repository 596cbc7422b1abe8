#pragma once

#include <QBoxLayout>
#include <QPushButton>
#include <QSplitter>

#include <optional>

#include "core/report/common/glossary.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/empty_page.h"
#include "ui/widgets/refresher.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// A row of controls above some content, for which one sentence stands in until there is any. The page's long
// work follows the study, and starts only while the page is visible.
class ExplorePage : public QWidget {
 public:
  void requestRefresh() { refresher_->request(); }
  // For "How to read this".
  virtual Explanations explain() const = 0;

 protected:
  // `purpose` names its jobs.
  ExplorePage(Workspace& workspace, QString purpose);

  Workspace& workspace() const { return workspace_; }
  // Not null in any of the functions below but adoptDataset() and dropResults().
  const DatasetPtr& dataset() const { return dataset_; }

  // An empty label is left out.
  void addControl(const QString& label, QWidget* control);
  // At the row's far end.
  void addButton(QWidget* button);
  // Between the row and the content, also while there is none.
  void addBanner(QWidget* banner);
  void setContent(QWidget* content);
  // Either holds until the other is called, or the results are dropped.
  void showContent();
  void showInstead(const QString& sentence);
  // The line below the content, which the state of any unfinished work follows.
  void setDescription(const QString& description);

  virtual void adoptDataset() {}
  virtual void followStudy() {}
  // Changes whenever the result of longWork() would.
  virtual std::uint64_t workFingerprint() const = 0;
  virtual JobQueue::Work longWork() = 0;
  // Whether that work goes on behind another page, for as long as the study asks for it.
  virtual bool outlastsPage() const { return false; }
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
  void resume();
  void showStatus();

  Workspace& workspace_;
  DatasetPtr dataset_;
  PageJob work_;
  PageJob query_;
  std::optional<std::uint64_t> fingerprint_;
  bool studyJustChanged_ = false;
  QString description_;
  std::optional<QString> instead_ = QString();  // Nothing while the content is shown.
  QBoxLayout* controlRow_ = inRow({}, kGap);
  QBoxLayout* buttonRow_ = inRow({}, kGap);
  QWidget* controls_;
  EmptyPage* empty_ = new EmptyPage;
  QWidget* content_ = nullptr;
  QLabel* status_;
  QPushButton* resume_;
  Refresher* refresher_;
};

// Side by side or one above the other, with handles between them. `sizes` are proportions. A table gets a
// card.
QSplitter* splitPanes(Qt::Orientation orientation, const QWidgetList& panes, const QList<int>& sizes);

}  // namespace asnmf
