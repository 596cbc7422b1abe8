#include "ui/sweep/sweep_tab.h"

#include <QStackedWidget>
#include <QTabBar>

#include "core/report/analysis/analyses.h"
#include "ui/sweep/rank_page.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {

SweepTab::SweepTab(Workspace& workspace)
    : workspace_(workspace),
      bar_(pageBar("Sweep pages")),
      finding_(new FindingPane("Sweep")),
      form_(new SweepForm(workspace)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  form_->setFixedWidth(fontMetrics().averageCharWidth() * 54);
  auto* sweeps = new QWidget;
  auto* row = new QHBoxLayout(sweeps);
  row->setContentsMargins({});
  row->setSpacing(12);
  row->addWidget(finding_, 1);
  row->addWidget(form_);
  auto* pages = new QStackedWidget;
  pages->addWidget(sweeps);
  pages->addWidget(new RankPage(workspace));
  bar_->setTabToolTip(bar_->addTab("Sensitivity"),
                      "A metric against the rank or a setting, on the test part.");
  bar_->setTabToolTip(bar_->addTab("Rank suggestion"), "Finds a rank for AS-NMF on validation data.");

  QWidget* analysed = makeAnalysedBoxes(workspace);
  auto* top = new QHBoxLayout;
  top->addWidget(bar_, 1);
  top->addWidget(analysed);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 6, 6, 6);
  layout->setSpacing(8);
  layout->addLayout(top);
  layout->addWidget(pages, 1);

  connect(bar_, &QTabBar::currentChanged, this, [pages, analysed](int page) {
    pages->setCurrentIndex(page);
    analysed->setVisible(page == 0);
  });
  connect(form_, &SweepForm::settingChosen, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

void SweepTab::showRankSuggestion() {
  bar_->setCurrentIndex(1);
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
