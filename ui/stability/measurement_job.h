#pragma once

#include "ui/workspace/workspace.h"

namespace asnmf {

// What a measurement works on: copies from when it was asked for, which later edits leave alone.
struct MeasurementInputs {
  const Study& study;
  int index;  // Of the dataset in the study.
  const Dataset& dataset;
  DatasetResults& results;
  Trainer& trainer;
  const Progress& progress;
  const OnMeasured& onMeasured;
};

// One kind of stability measurement of the shown dataset, run in the background. It stops for Stop and for
// another dataset, never for an edit: what it delivers after one is kept, and shown whenever it fits the
// study.
class MeasurementJob : public QObject {
  Q_OBJECT

 public:
  // Jobs of one kind share a purpose, so that only one of them runs at a time.
  static constexpr const char* kHoldouts = "stability";
  static constexpr const char* kChurn = "churn";
  MeasurementJob(Workspace& workspace, QString purpose, QObject* parent);

  bool isRunning() const { return workspace_.jobs().isRunning(purpose_); }
  bool canStart() const { return workspace_.dataset() && !isRunning(); }
  // Needs canStart(). `measure` runs on another thread.
  void start(std::function<void(const MeasurementInputs&)> measure, std::optional<int> onDataset = {});
  void stop() { workspace_.jobs().stop(purpose_); }

 Q_SIGNALS:
  // It ran to its end, without Stop or a failure. isRunning() turns false just after.
  void completed();

 private:
  Workspace& workspace_;
  const QString purpose_;
};

}  // namespace asnmf
