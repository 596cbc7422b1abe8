#include "ui/compare/compare_tab.h"

#include <QMenu>

#include <algorithm>

#include "core/report/common/compare_text.h"
#include "core/report/compare/comparison.h"
#include "core/report/compare/ranking.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/churn_figures.h"
#include "ui/compare/table_pane.h"
#include "ui/compare/view_menus.h"
#include "ui/stability/churn_pane.h"
#include "ui/widgets/how_to_read.h"

namespace asnmf {
namespace {

QString sentenceOnLine(const Document& document) {
  const View& view = document.view;
  if (isChurnLine(view.line)) return churnVerdict(document, view.dataset, view.line);
  return view.line == LineKind::None ? QString() : boundInPlainWords(document, view.dataset);
}

}  // namespace

CompareTab::CompareTab(Workspace& workspace, const std::function<void(QMenu&)>& offerModels)
    : workspace_(workspace), refresher_(new Refresher(this, [this] { refresh(); })) {
  below_->addWidget(buildCharts());
  below_->addWidget(createTablePane(workspace));
  content_ = paneOf(inColumn({buildAnswerCard(offerModels), {below_, 1}}, kGap));
  noModels_->say("There is no model to compare.", "Add the usual models",
                 [&workspace] { workspace.editStudy([](Study& study) { study.models = Study().models; }); });
  noModels_->hide();
  layOut(this, inColumn({content_, noModels_}), {0, kGap, 0, 0});
  showTable(false);
  refresher_->follow(workspace);
}

QWidget* CompareTab::buildAnswerCard(const std::function<void(QMenu&)>& offerModels) {
  detail_->setObjectName("verdict-detail");
  detail_->setForegroundRole(QPalette::PlaceholderText);
  warnings_->setObjectName("warnings");
  warnings_->setForegroundRole(QPalette::Link);
  ranking_->setBare(true);
  metric_ = menuButton("Metric", "What the models are scored by.",
                       [this](QMenu& menu) { addMetricChoices(menu, workspace_); });
  table_ = linkButton({}, {}, [this] { showTable(below_->currentIndex() == 0); });
  QPushButton* add =
      linkButton("Add a model", "Another baseline, your own model, or a copy with other settings.");
  giveMenu(add, offerModels);
  QLayout* controls = inRow({metric_, table_, add, Gap{}}, kPad);
  QWidget* answer = paneOf(inColumn({headline_, detail_, warnings_, Gap{}, controls}, kTight));
  return cardOf(inRow({{answer, 2}, {ranking_, 3}}, 2 * kPad));
}

QWidget* CompareTab::buildCharts() {
  lineSentence_->setObjectName("line-sentence");
  lineSentence_->setForegroundRole(QPalette::PlaceholderText);
  // The charts keep their size while a drag changes the sentence.
  lineSentence_->setMinimumHeight(2 * fontMetrics().lineSpacing() + kTight);
  QPushButton* lines = linkButton("Other lines", "The bound, certificate or churn above the bars.");
  giveMenu(lines, [this, lines](QMenu& menu) {
    addLineChoices(menu, workspace_);
    menu.addSeparator();
    const Explanations formulas = explainFormulas(workspace_.document());
    menu.addAction("Show the &formulas", lines, [lines, formulas] { showExplanations(lines, formulas); })
        ->setDisabled(formulas.empty());
  });
  QPushButton* guide = howToRead([this] { return explainComparison(workspace_.document()); });
  QLayout* charts = inRow({{rateChart_, 1}, {kChart_, 1}, {new ChurnPane(workspace_), 1}}, kGap);
  return paneOf(inColumn({{charts, 1}, inRow({Gap{kTight}, {lineSentence_, 1}, lines, guide}, kPad)}, kGap));
}

void CompareTab::showTable(bool isShown) {
  below_->setCurrentIndex(isShown ? 1 : 0);
  table_->setText(isShown ? "Charts" : "Full table");
  describeWidget(table_, table_->text(),
                 isShown ? "Returns to the charts." : "Every metric with its tests, and the settings used.");
}

void CompareTab::holdLineRange(const std::optional<std::pair<double, double>>& range) {
  heldRange_ = range;
  refresher_->request();
}

void CompareTab::resizeEvent(QResizeEvent* /*event*/) {
  fitListToModels();
}

// A quarter of the page, or what the rows need.
void CompareTab::fitListToModels() {
  constexpr int kRowsOfTheAnswer = 9;
  const auto& list = ranking_->figure().dotPlot;
  const int rows = std::max(kRowsOfTheAnswer, list ? static_cast<int>(list->rows.size()) : 0);
  const int line = fontMetrics().height() + 1;
  ranking_->setMinimumHeight(
      std::max(std::min(rows * line, height() * 2 / 5), std::min(height() / 4, 2 * rows * line)));
}

void CompareTab::refresh() {
  if (workspace_.isEmpty()) return;
  const bool hasModels = !workspace_.study().allModelNames(workspace_.view().dataset).isEmpty();
  content_->setVisible(hasModels);
  noModels_->setVisible(!hasModels);
  refreshCharts();
  refreshAnswer();
}

void CompareTab::refreshAnswer() {
  const Document& document = workspace_.document();
  Outcome outcome = outcomeOf(document, document.view.dataset);
  outcome.headline.replace(", with ", ",\nwith ");
  headline_->setText(!outcome.headline.isEmpty() ? outcome.headline
                     : workspace_.isTraining()   ? "Training the models…"
                                                 : "Not every model has finished");
  detail_->setText(outcome.detail);
  detail_->setVisible(!outcome.detail.isEmpty());
  metric_->setText(measureName(rankedMeasure(document)));
  ranking_->setFigure(rankingFigure(document, document.view.dataset));
  fitListToModels();

  // The line's own label says what-if.
  const QString whatIf = whatIfStamp(document, document.view.dataset);
  warnings_->setText(jointWarnings(
      {QString(rateChart_->figure().stamp).remove(whatIf), QString(kChart_->figure().stamp).remove(whatIf)}));
  warnings_->setVisible(!warnings_->text().isEmpty());
}

void CompareTab::refreshCharts() {
  const Document& document = workspace_.document();
  lineSentence_->setText(sentenceOnLine(document));
  const auto [leftHint, rightHint] = chartHints(document);
  rateChart_->setHint(leftHint);
  kChart_->setHint(rightHint);
  for (const auto& [chart, build] : {std::pair{rateChart_, &rateFigure}, {kChart_, &kFigure}}) {
    Figure figure = build(document, document.view.dataset);
    if (heldRange_) std::tie(figure.rightY.includeLow, figure.rightY.includeHigh) = *heldRange_;
    chart->setFigure(figure);
  }
}

}  // namespace asnmf
