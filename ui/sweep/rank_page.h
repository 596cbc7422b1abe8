#pragma once

#include <QPushButton>

#include <array>

#include "ui/export/figure_view.h"
#include "ui/stability/findings_view.h"
#include "ui/stability/measurement_job.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

namespace asnmf {

// A sweep over AS-NMF's rank, and the rank that it suggests.
class RankPage : public QWidget {
 public:
  explicit RankPage(Workspace& workspace);

 private:
  void sweep();
  void chooseInEachSplit();
  void refresh();

  Workspace& workspace_;
  std::array<FigureView*, 3> charts_;
  QPushButton* sweep_;
  QComboBox* largest_;
  QPushButton* apply_;
  FindingsView* advice_;
  TableView* table_;
  MeasurementJob* job_;
  Refresher* refresher_;
};

}  // namespace asnmf
