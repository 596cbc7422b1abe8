#pragma once

#include <QPushButton>

#include "ui/export/figure_view.h"
#include "ui/stability/measurement_job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

namespace asnmf {

// Accuracy against churn, for the Compare tab while its line is a churn. Choosing such a line asks for the
// measurement, which follows the training from then on, until it is stopped.
class ChurnPane : public QWidget {
  Q_OBJECT

 public:
  explicit ChurnPane(Workspace& workspace);

 private:
  void followView();
  void measureIfPending();
  std::vector<CellKey> lacking() const;
  void refresh();

  Workspace& workspace_;
  FigureView* scatter_;
  QPushButton* measure_;
  MeasurementJob* job_;
  Refresher* refresher_;
  bool showsChurn_ = false;  // As last seen, to notice the user choosing a churn line.
  // Whether to measure what is lacking once training ends. Starting a measurement clears it and only
  // completing one sets it again, so that Stop or a failure ends the request.
  bool isPending_ = false;
};

}  // namespace asnmf
