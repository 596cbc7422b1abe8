#include "ui/sweep/sweep_tab.h"

#include <QGridLayout>

#include "core/report/analysis/analyses.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {

SweepTab::SweepTab(Workspace& workspace)
    : workspace_(workspace),
      finding_(new FindingPane("Sweep")),
      form_(new SweepForm(workspace)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  form_->setFixedWidth(fontMetrics().averageCharWidth() * 54);
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(6, 6, 6, 6);
  layout->setHorizontalSpacing(12);
  layout->addWidget(makeAnalysedBoxes(workspace), 0, 0, 1, 2, Qt::AlignRight);
  layout->addWidget(finding_, 1, 0);
  layout->addWidget(form_, 1, 1);
  layout->setColumnStretch(0, 1);
  layout->setRowStretch(1, 1);

  connect(form_, &SweepForm::settingChosen, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

void SweepTab::refresh() {
  if (workspace_.isEmpty()) return;
  form_->refresh();
  const QString& setting = form_->setting();
  if (setting.isEmpty()) {
    finding_->setFinding({"None of the ticked models has a setting to sweep.", {}}, {});
  } else if (sweptSettings(workspace_.study()).contains(setting)) {
    finding_->setFinding(sweepOf(workspace_.document(), workspace_.view().dataset, setting),
                         workspace_.isTraining() ? "Training…" : "No results yet.");
  } else {
    finding_->setFinding({QString("Run a sweep to see how the results depend on “%1”.").arg(setting), {}},
                         "Choose the models and values on the right, and press Run sweep.");
  }
}

}  // namespace asnmf
