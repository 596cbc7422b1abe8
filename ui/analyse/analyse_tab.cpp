#include "ui/analyse/analyse_tab.h"

#include <QMenu>
#include <QTabBar>

#include "core/base/files.h"
#include "core/figures/figure_data.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "ui/analyse/answer_page.h"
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
  askSavePath(window, "Save per-user scores", "per-user.csv", start);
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

struct Analysis {
  const char* name;
  const char* question;
  Finding (*find)(const Document&, int dataset);
  Explanations (*explain)(const Document&);
};

constexpr std::array kAnalyses{
    Analysis{"Differences", "By how much does each model differ from the focus?", differencesFromFocus,
             explainDifferences},
    Analysis{"Users", "For which users does each model do well?", byUserActivity, explainUserActivity},
    Analysis{"Items", "For which items does each model do well?", byItemPopularity, explainItemPopularity},
    Analysis{"Training time", "What does the accuracy cost?", againstTrainingTime, explainTrainingTime},
    Analysis{"Learning", "When did each model stop training?", learningCurves, explainLearningCurves}};
constexpr int kLearningPage = std::ssize(kAnalyses) - 1;

}  // namespace

AnalyseTab::AnalyseTab(Workspace& workspace) {
  QTabBar* bar = pageBar("Analyse pages");
  for (const Analysis& analysis : kAnalyses)
    bar->setTabToolTip(bar->addTab(analysis.name), analysis.question);
  QComboBox* focus = makeFocusBox(workspace);
  QWidget* focusRow = paneOf(inRow({labelFor("F&ocus", focus), focus}, kGap));
  QWidget* metric = makeAnalysedBoxes(workspace);
  auto* page = new AnswerPage("analysis", [bar, &workspace] {
    const Measure measure = analysedMeasure(workspace.document());
    Explanations terms = kAnalyses[bar->currentIndex()].explain(workspace.document());
    terms.insert(terms.begin(), explainMeasure(measure, measureName(measure)));
    return terms;
  });
  const auto switchTiming = [&workspace] {
    workspace.editStudy([](Study& study) { study.timesFits = !study.timesFits; });
  };
  QPushButton* timing = linkButton(
      "Turn timing off", "While timing is on, each model is fitted again by itself after every training.",
      switchTiming);
  QPushButton* perUser = linkButton(
      "Per-user scores…", "Saves every user's scores as CSV, for tests and plots of your own.", [] {});
  giveMenu(perUser, [this, &workspace](QMenu& menu) { fillPerUserMenu(menu, workspace, window()); });
  page->addLink(perUser);
  timing->hide();
  layOut(this, inColumn({inRow({{bar, 1}, timing, focusRow, metric}, kPad), {page, 1}}, kGap),
         {0, kGap, 0, 0});

  auto* refresher = new Refresher(this, [=, &workspace] {
    if (workspace.isEmpty()) return;
    const Document& document = workspace.document();
    bar->setTabVisible(kLearningPage,
                       std::ranges::any_of(document.study.builtInModels(), [&](const QString& model) {
                         return document.study.modelOf(model)->stopsOnValidation();
                       }));
    const bool isOfCurves = bar->currentIndex() == kLearningPage;
    const Analysis& analysis = kAnalyses[bar->currentIndex()];
    const Finding finding = analysis.find(document, document.view.dataset);
    const bool isOfTime = analysis.find == againstTrainingTime;
    const bool isUntimed = isOfTime && !document.study.timesFits;
    if (hasData(finding.figure)) {
      page->setContent({finding.sentence, {finding.figure}});
    } else {
      page->say(finding.sentence, isUntimed && workspace.hasAllData() ? "T&ime the models" : "",
                switchTiming);
    }
    focusRow->setVisible(analysis.find == differencesFromFocus);
    metric->setVisible(!isUntimed && !isOfCurves);
    timing->setVisible(isOfTime && !isUntimed && workspace.hasAllData());
    perUser->setVisible(!isOfTime && !isOfCurves && workspace.hasAllData());
  });
  connect(bar, &QTabBar::currentChanged, refresher, &Refresher::request);
  refresher->follow(workspace);
}

}  // namespace asnmf
