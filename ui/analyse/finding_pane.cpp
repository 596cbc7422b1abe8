#include "ui/analyse/finding_pane.h"

#include "ui/widgets/controls.h"

namespace asnmf {

FindingPane::FindingPane(const QString& name) : sentence_(answerLabel(name)), chart_(new FigureView) {
  sentence_->setAlignment(Qt::AlignTop);
  chart_->setObjectName(name);
  layOut(this, inColumn({sentence_, {chart_, 1}}));
}

void FindingPane::setFinding(const Finding& finding, const QString& placeholder) {
  sentence_->setText(finding.sentence);
  chart_->setPlaceholder(placeholder);
  chart_->setFigure(finding.figure);
}

void FindingPane::addControl(QWidget* control, Qt::Alignment alignment) {
  static_cast<QBoxLayout*>(layout())->insertWidget(layout()->count() - 1, control, 0, alignment);
}

void FindingPane::reserveLines(int lines) {
  sentence_->setMinimumHeight(lines * (sentence_->fontMetrics().lineSpacing() + 1));
}

}  // namespace asnmf
