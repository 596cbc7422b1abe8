#pragma once

#include <QPushButton>

#include "core/stability/item_holdout.h"
#include "ui/charts/figure_view.h"
#include "ui/export/table_view.h"
#include "ui/stability/findings_view.h"
#include "ui/stability/measurement_job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/value_slider.h"

namespace asnmf {

// AS-NMF's measured and certified loss beside the paper's bounds, and the bound explorer.
class StabilityTab : public QWidget {
 public:
  explicit StabilityTab(Workspace& workspace);

 private:
  QWidget* buildMeasuredPage();
  HoldoutAxis axis() const;
  void measure();
  void refresh();

  Workspace& workspace_;
  QPushButton* measure_;
  QComboBox* axis_;
  ValueSlider* delta_;
  FigureView* lossChart_;
  FigureView* betaChart_;
  FindingsView* verdict_;
  TableView* table_;
  MeasurementJob* job_;
  Refresher* refresher_;
};

}  // namespace asnmf
