#include "ui/stability/measurement_job.h"

namespace asnmf {

MeasurementJob::MeasurementJob(Workspace& workspace, QString purpose, CopyPart copyPart, QObject* parent)
    : QObject(parent), workspace_(workspace), purpose_(std::move(purpose)), copyPart_(copyPart) {
  connect(&workspace, &Workspace::datasetChanged, this, [this] { workspace_.jobs().stop(purpose_); });
}

void MeasurementJob::start(std::function<void(const MeasurementInputs&)> measure) {
  // The work hands `this` only to what it delivers, which never runs once the window has stopped its jobs.
  workspace_.jobs().submit(
      purpose_, [this, measure = std::move(measure), copyPart = copyPart_, study = workspace_.study(),
                 dataset = workspace_.dataset(), before = workspace_.results(),
                 &trainer = workspace_.trainer()](const JobQueue::Context& job) {
        DatasetResults results = before;
        const OnMeasured store = [&] {
          StabilityResults part;
          copyPart(results.stability, part);
          job.deliver([this, part] {
            workspace_.editStability([&](StabilityResults& stored) { copyPart_(part, stored); });
          });
        };
        measure({study, *dataset, results, trainer, job.progress, store});
        job.deliver([this] { Q_EMIT completed(); });
      });
}

}  // namespace asnmf
