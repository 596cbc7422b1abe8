#pragma once

#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QPushButton>
#include <QTabBar>

#include "core/stability/item_holdout.h"
#include "ui/analyse/answer_page.h"
#include "ui/stability/measurement_job.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/refresher.h"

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
  LineKind churnKind() const { return static_cast<LineKind>(refit_->currentData().toInt()); }
  HoldoutDepth depth() const;
  MeasurementJob* job() const;
  // What the page shows and is not measured yet.
  std::vector<CellKey> lacking() const;
  bool isSweepLacking() const;
  void measure();
  void declareScale();
  void refresh();
  void invite();
  AnswerPage::Content content() const;
  AnswerPage::Content certificatesContent() const;
  Explanations explanations() const;

  Workspace& workspace_;
  QTabBar* pageChoice_;
  QLineEdit* scale_;
  QDoubleSpinBox* confidence_;
  QComboBox* refit_;
  QComboBox* axis_;
  QPushButton* measureRest_;
  QWidget* scaleRow_ = nullptr;  // These two hold a field and its label.
  QWidget* confidenceRow_ = nullptr;
  AnswerPage* answer_;
  MeasurementJob* churnJob_;
  MeasurementJob* holdoutJob_;
  MeasurementJob* sweepJob_;
  Refresher* refresher_;
};

}  // namespace asnmf
