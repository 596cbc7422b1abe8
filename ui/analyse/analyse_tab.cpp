#include "ui/analyse/analyse_tab.h"

#include <QMenu>
#include <QStackedWidget>
#include <QTabBar>

#include "core/base/files.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "ui/analyse/finding_pane.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/refresher.h"
#include "ui/widgets/study_boxes.h"
#include "ui/workspace/user_scores.h"

namespace asnmf {
namespace {

PerUserChoice shownScores(const Document& document) {
  PerUserChoice choice{document.shownGroup(), tableMeasures(document)};
  choice.measures.push_back(analysedMeasure(document));
  return choice;
}

void saveUserScores(Workspace& workspace, QWidget* window, bool everything) {
  const auto start = [&workspace, window, everything](const QString& path) {
    requireReplaceable(path);
    PerUserChoice choice = everything ? PerUserChoice() : shownScores(workspace.document());
    choice.ids = workspace.csvText();
    const auto write = [path, choice, document = workspace.document(), datasets = workspace.datasets(),
                        &trainer = workspace.trainer()](const Progress& progress) {
      const Document scored = withUserScores(document, datasets, choice, trainer, progress);
      progress.report("Writing per-user scores");
      writeFileAtomically(
          path, [&](QIODevice& file) { writeUserScores(scored, datasets, choice, file, progress); });
      return path;
    };
    workspace.jobs().compute(JobQueue::writing(path), write,
                             [window](const QString& written) { announce(window, "Wrote " + written); });
  };
  askSavePath(window, "Save per-user scores", "per-user.csv", {"CSV file (*.csv)"}, start);
}

void fillPerUserMenu(QMenu& menu, Workspace& workspace, QWidget* window) {
  menu.addAction("Save the &shown metrics…", window,
                 [&workspace, window] { saveUserScores(workspace, window, false); })
      ->setToolTip("The main table's metrics and the analysed one, at the shown training rate and rank.");
  menu.addAction("Save &all metrics and rates…", window,
                 [&workspace, window] { saveUserScores(workspace, window, true); })
      ->setToolTip("This file can have millions of rows.");
  menu.addSeparator();
  QAction* include = menu.addAction("&Include in Export everything", window, [&workspace](bool wanted) {
    workspace.edit("changing what is exported", [&](Study&, View& view) { view.perUserFile = wanted; });
  });
  include->setCheckable(true);
  include->setChecked(workspace.view().perUserFile);
}

}  // namespace

AnalyseTab::AnalyseTab(Workspace& workspace) {
  auto* differences = new FindingPane("Differences");
  auto* users = new FindingPane("By user activity");
  auto* items = new FindingPane("By item popularity");
  auto* times = new FindingPane("Against training time");
  QLabel* pairing = plainLabel(pairingExplanation());
  differences->addControl(disclosure("Why can models differ when their error bars overlap?",
                                     "Explains the paired test.", pairing));
  differences->addControl(pairing, {});
  for (FindingPane* pane : {users, items}) pane->reserveLines(2);
  QPushButton* timing = actionButton(
      "Time the models", "While timing is on, each model is fitted again by itself after every training.",
      [&workspace] { workspace.editStudy([](Study& study) { study.timesFits = !study.timesFits; }); });
  times->addControl(timing);

  QTabBar* bar = pageBar("Analyse pages");
  auto* pages = new QStackedWidget;
  const auto add = [&](const QString& name, const QString& help, QWidget* page) {
    bar->setTabToolTip(bar->addTab(name), help);
    pages->addWidget(page);
  };
  add("Differences", "By how much does each model differ from the focus?", differences);
  add("Users and items", "For which users and items does each model do well?",
      paneOf(inRow({{users, 1}, {items, 1}}, 12)));
  add("Training time", "What does the accuracy cost?", times);

  QComboBox* focus = makeFocusBox(workspace);
  QLabel* focusLabel = labelFor("F&ocus", focus);
  auto* perUser = described(new QPushButton("&Per-user scores…"), "Per-user scores",
                            "Saves every user's scores as CSV, for tests and plots of your own.");
  giveMenu(perUser, [this, &workspace](QMenu& menu) { fillPerUserMenu(menu, workspace, window()); });
  QLayout* top = inRow({{bar, 1}, focusLabel, focus, Gap{6}, makeAnalysedBoxes(workspace), Gap{6}, perUser});
  layOut(this, inColumn({top, {pages, 1}}, 8), {6, 6, 6, 6});

  auto* refresher = new Refresher(this, [=, this, &workspace] {
    if (workspace.isEmpty()) return;
    const Document& document = workspace.document();
    const QString placeholder = workspace.isTraining() ? "Training…" : "Nothing to show yet.";
    for (const auto& [pane, findingOf] : {std::pair{differences, &differencesFromFocus},
                                          {users, &byUserActivity},
                                          {items, &byItemPopularity},
                                          {times, &againstTrainingTime}}) {
      if (pane->isVisibleTo(this)) pane->setFinding(findingOf(document, document.view.dataset), placeholder);
    }
    focus->setVisible(pages->currentWidget() == differences);
    focusLabel->setVisible(pages->currentWidget() == differences);
    perUser->setEnabled(workspace.hasAllData());
    timing->setEnabled(workspace.hasAllData());
    timing->setText(document.study.timesFits ? "Turn tim&ing off" : "T&ime the models");
  });
  connect(bar, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  connect(bar, &QTabBar::currentChanged, refresher, &Refresher::request);
  refresher->follow(workspace);
}

}  // namespace asnmf
