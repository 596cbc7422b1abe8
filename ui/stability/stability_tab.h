#pragma once

#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>

#include "core/stability/item_holdout.h"
#include "ui/stability/measured_page.h"
#include "ui/stability/measurement_job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"
#include "ui/widgets/value_slider.h"

namespace asnmf {

// Every model's churn, the certificates, the paper's bounds and the rank sweep.
class StabilityTab : public QWidget {
  Q_OBJECT

 public:
  explicit StabilityTab(Workspace& workspace);

 private:
  enum class Page { Churn, Certificates, PaperBounds, RankSweep };

  QLayout* buildHeader();
  Page page() const { return static_cast<Page>(pageChoice_->currentIndex()); }
  HoldoutAxis axis() const { return static_cast<HoldoutAxis>(axis_->currentData().toInt()); }
  HoldoutDepth depth() const;
  MeasurementJob* job() const;
  // What the page shows and is not measured yet.
  std::vector<CellKey> lacking() const;
  void measure();
  void declareScale();
  void refresh();
  QString stateText() const;
  MeasuredPage::Content churnContent() const;
  MeasuredPage::Content certificatesContent() const;
  MeasuredPage::Content paperContent() const;
  MeasuredPage::Content sweepContent() const;

  Workspace& workspace_;
  QTabBar* pageChoice_;
  QPushButton* measure_;
  QComboBox* refit_;
  QComboBox* axis_;
  QLineEdit* scale_;
  QLabel* scaleLabel_;
  ValueSlider* delta_;
  MeasuredPage* measured_;
  MeasurementJob* churnJob_;
  MeasurementJob* holdoutJob_;
  MeasurementJob* sweepJob_;
  Refresher* refresher_;
};

}  // namespace asnmf
