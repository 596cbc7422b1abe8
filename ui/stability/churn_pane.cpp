#include "ui/stability/churn_pane.h"

#include "core/report/stability/churn_figures.h"
#include "core/stability/churn.h"

namespace asnmf {

ChurnPane::ChurnPane(Workspace& workspace)
    : workspace_(workspace),
      scatter_(new FigureView),
      measure_(primaryButton("Measure churn",
                             "Refits every model twice for each bar whose churn is missing or out of date.",
                             [this] {
                               isPending_ = true;
                               if (!workspace_.isTraining()) workspace_.train();
                             })),
      job_(new MeasurementJob(workspace, MeasurementJob::kChurn, this)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  layOut(this, inColumn({{scatter_, 1}, measure_}, kGap));
  hide();

  connect(job_, &MeasurementJob::completed, this, [this] { isPending_ = true; });
  connect(&workspace, &Workspace::datasetChanged, this, [this] {
    // A study that was saved with a churn line does not ask by being opened.
    showsChurn_ = isChurnLine(workspace_.view().line);
    isPending_ = false;
  });
  connect(&workspace, &Workspace::changed, this, &ChurnPane::followView);
  // Queued, so that no job is submitted from within the queue's own bookkeeping.
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &ChurnPane::measureIfPending,
          Qt::QueuedConnection);
}

void ChurnPane::followView() {
  const bool showsChurn = isChurnLine(workspace_.view().line);
  isPending_ = isPending_ || (showsChurn && !showsChurn_ && !job_->isRunning());
  showsChurn_ = showsChurn;
  setVisible(showsChurn);
  measureIfPending();
}

std::vector<CellKey> ChurnPane::lacking() const {
  return cellsLackingChurn(workspace_.study(), workspace_.view().dataset, workspace_.results());
}

void ChurnPane::measureIfPending() {
  refresher_->request();
  if (!isPending_ || !showsChurn_ || !job_->canStart() || workspace_.isTraining()) return;
  const std::vector<CellKey> keys = lacking();
  if (keys.empty()) return;
  isPending_ = false;
  // Training that was stopped or failed is not taken up from here.
  if (workspace_.results().countMissing(workspace_.study(), workspace_.view().dataset) > 0) return;
  job_->start([keys](const MeasurementInputs& job) {
    measureChurn(job.study, job.index, job.dataset, keys, job.results, job.trainer, job.progress,
                 job.onMeasured);
  });
}

void ChurnPane::refresh() {
  if (workspace_.isEmpty() || !showsChurn_) return;
  const bool underWay = job_->isRunning() || (isPending_ && workspace_.isTraining());
  measure_->setVisible(!underWay && !lacking().empty());
  measure_->setEnabled(job_->canStart());
  scatter_->setPlaceholder(underWay ? "Measuring…" : "Churn is not measured yet.");
  scatter_->setFigure(churnScatter(workspace_.document(), workspace_.view().dataset, workspace_.view().line));
}

}  // namespace asnmf
