#include "ui/stability/measurement_job.h"

namespace asnmf {

MeasurementJob::MeasurementJob(Workspace& workspace, QString purpose, QObject* parent)
    : QObject(parent), workspace_(workspace), purpose_(std::move(purpose)) {
  connect(&workspace, &Workspace::datasetChanged, this, &MeasurementJob::stop);
}

void MeasurementJob::start(std::function<void(const MeasurementInputs&)> measure,
                           std::optional<int> onDataset) {
  const int index = onDataset.value_or(workspace_.view().dataset);
  // The work hands `this` only to what it delivers, which never runs once the window has stopped its jobs.
  workspace_.jobs().submit(
      purpose_, [this, measure = std::move(measure), study = workspace_.study(), index,
                 dataset = workspace_.datasets()[index], before = workspace_.document().results[index],
                 &trainer = workspace_.trainer()](const JobQueue::Context& job) {
        DatasetResults results = before;
        const OnMeasured store = [&] {
          job.deliver([this, measured = results.store] { workspace_.addMeasurements(measured); });
        };
        measure({study, index, *dataset, results, trainer, job.progress, store});
        job.deliver([this] { Q_EMIT completed(); });
      });
}

}  // namespace asnmf
