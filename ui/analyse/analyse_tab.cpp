#include "ui/analyse/analyse_tab.h"

#include <QTabBar>

#include "core/report/analysis/analyses.h"
#include "ui/analyse/per_user_menu.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {

AnalyseTab::AnalyseTab(Workspace& workspace)
    : workspace_(workspace),
      bar_(pageBar("Analyse pages")),
      pages_(new QStackedWidget),
      focus_(makeFocusBox(workspace)),
      focusLabel_(labelFor("F&ocus", focus_)),
      perUser_(described(new QPushButton("&Per-user scores…"), "Per-user scores",
                         "Saves every user's scores as CSV, for tests and plots of your own.")),
      time_(described(new QPushButton, "Time the models",
                      "While timing is on, each model is fitted again by itself after every training.")),
      differences_(new FindingPane("Differences")),
      users_(new FindingPane("By user activity")),
      items_(new FindingPane("By item popularity")),
      times_(new FindingPane("Against training time")),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  buildPages();
  auto* top = new QHBoxLayout;
  top->addWidget(bar_, 1);
  top->addWidget(focusLabel_);
  top->addWidget(focus_);
  top->addSpacing(6);
  top->addWidget(makeAnalysedBoxes(workspace));
  top->addSpacing(6);
  top->addWidget(perUser_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 6, 6, 6);
  layout->setSpacing(8);
  layout->addLayout(top);
  layout->addWidget(pages_, 1);

  giveMenu(perUser_, [this](QMenu& menu) { fillPerUserMenu(menu, workspace_, window()); });
  connect(time_, &QPushButton::clicked, this,
          [this] { workspace_.editStudy([](Study& study) { study.timesFits = !study.timesFits; }); });
  connect(bar_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);
  connect(bar_, &QTabBar::currentChanged, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

void AnalyseTab::buildPages() {
  QLabel* pairing = plainLabel(pairingExplanation());
  differences_->addControl(disclosure("Why can models differ when their error bars overlap?",
                                      "Explains the paired test.", pairing));
  differences_->addControl(pairing, {});
  times_->addControl(time_);
  auto* groups = new QWidget;
  auto* row = new QHBoxLayout(groups);
  row->setContentsMargins({});
  row->setSpacing(12);
  for (FindingPane* pane : {users_, items_}) {
    pane->reserveLines(2);
    row->addWidget(pane, 1);
  }
  const auto add = [this](const QString& name, const QString& help, QWidget* page) {
    bar_->setTabToolTip(bar_->addTab(name), help);
    pages_->addWidget(page);
  };
  add("Differences", "By how much does each model differ from the focus?", differences_);
  add("Users and items", "For which users and items does each model do well?", groups);
  add("Training time", "What does the accuracy cost?", times_);
}

void AnalyseTab::refresh() {
  if (workspace_.isEmpty()) return;
  const Document& document = workspace_.document();
  const QString placeholder = workspace_.isTraining() ? "Training…" : "Nothing to show yet.";
  for (const auto& [pane, find] : {std::pair{differences_, &differencesFromFocus},
                                   {users_, &byUserActivity},
                                   {items_, &byItemPopularity},
                                   {times_, &againstTrainingTime}}) {
    if (pane->isVisibleTo(this)) pane->setFinding(find(document, document.view.dataset), placeholder);
  }
  const bool usesFocus = pages_->currentWidget() == differences_;
  focus_->setVisible(usesFocus);
  focusLabel_->setVisible(usesFocus);
  perUser_->setEnabled(workspace_.hasAllData());
  time_->setEnabled(workspace_.hasAllData());
  time_->setText(document.study.timesFits ? "Turn tim&ing off" : "T&ime the models");
}

}  // namespace asnmf
