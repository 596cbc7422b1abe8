#include "ui/sweep/sweep_tab.h"

#include "core/figures/figure_data.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {

SweepTab::SweepTab(Workspace& workspace)
    : workspace_(workspace),
      page_(new AnswerPage("Sweep",
                           [&workspace] {
                             const Measure measure = analysedMeasure(workspace.document());
                             Explanations terms = explainSweep(workspace.document());
                             terms.insert(terms.begin(), explainMeasure(measure, measureName(measure)));
                             return terms;
                           })),
      form_(new SweepForm(workspace)),
      metric_(makeAnalysedBoxes(workspace)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  QWidget* card = cardOf(inColumn({{form_, 1}, {metric_, 0, Qt::AlignLeft}}, kGap));
  card->setFixedWidth(fontMetrics().averageCharWidth() * 56);
  layOut(this, inRow({{page_, 1}, card}, kGap), {0, kGap, 0, 0});

  connect(form_, &SweepForm::settingChosen, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

void SweepTab::refresh() {
  if (workspace_.isEmpty()) return;
  form_->refresh();
  const QString& setting = form_->setting();
  const bool isSwept = sweptSettings(workspace_.study()).contains(setting);
  form_->parentWidget()->setVisible(!setting.isEmpty());
  metric_->setVisible(isSwept);
  if (setting.isEmpty()) return page_->say("None of the study's models has a setting to sweep.");
  if (!isSwept) {
    return page_->say(
        QString("How much does “%1” matter? Train the ticked models at each of their values.").arg(setting),
        workspace_.hasAllData() ? "Ru&n sweep" : "", [this] { form_->run(); });
  }
  const Finding finding = sweepOf(workspace_.document(), workspace_.view().dataset, setting);
  if (!hasData(finding.figure)) return page_->say(finding.sentence);
  page_->setContent({finding.sentence, {finding.figure}});
}

}  // namespace asnmf
