#include "ui/stability/certificate_job.h"

#include "core/report/stability/bound_line.h"
#include "core/stability/item_holdout.h"

namespace asnmf {

CertificateJob::CertificateJob(Workspace& workspace, QObject* parent)
    : QObject(parent),
      workspace_(workspace),
      job_(new MeasurementJob(workspace, MeasurementJob::kHoldouts, this)) {
  connect(&workspace, &Workspace::datasetChanged, this, [this] { startedFor_.clear(); });
  // Queued, so that no job is submitted from within the queue's own bookkeeping.
  connect(&workspace, &Workspace::changed, this, &CertificateJob::follow, Qt::QueuedConnection);
  connect(&workspace.jobs(), &JobQueue::runningChanged, this, &CertificateJob::follow, Qt::QueuedConnection);
}

void CertificateJob::follow() {
  ownsRunningJob_ = ownsRunningJob_ && job_->isRunning();
  if (workspace_.isEmpty() || workspace_.isTraining() || !showsCertificates(workspace_.view().line)) {
    if (std::exchange(ownsRunningJob_, false)) job_->stop();
    startedFor_.clear();
    return;
  }
  const Study& study = workspace_.study();
  if (!job_->canStart() || !workspace_.hasUnsavedResults()) return;
  // The shown dataset first. The others' charts are exported too.
  const auto count = static_cast<int>(study.data.size());
  for (int step = 0; step < count; ++step) {
    const int index = (workspace_.view().dataset + step) % count;
    const DatasetResults& results = workspace_.document().results[index];
    // Data on which no model could be scored get no number at all.
    if (!workspace_.datasets()[index] || results.cells.empty() ||
        (startedFor_.contains(index) && startedFor_[index] == study) ||
        lineHoldoutsLacking(study, results).empty() ||
        results.countMissing(study, index) > std::ssize(results.failures))
      continue;
    startedFor_[index] = study;
    ownsRunningJob_ = true;
    job_->start(
        [](const MeasurementInputs& job) {
          measureLineHoldouts(job.study, job.dataset, job.results, job.progress, job.onMeasured);
        },
        index);
    return;
  }
}

}  // namespace asnmf
