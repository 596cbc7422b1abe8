#include "ui/stability/explorer_page.h"

#include "core/report/stability/stability_explorer.h"
#include "ui/widgets/chart_page.h"

namespace asnmf {

ExplorerPage::ExplorerPage(Workspace& workspace)
    : workspace_(workspace),
      curves_(new FigureView),
      terms_(new FigureView),
      varied_(described(new QComboBox, "Curve over",
                        "The input that varies along the curves. The others stay at their sliders.")),
      theorem_(described(new QComboBox, "Terms of", "The bound whose four terms the right chart shows.")),
      findings_(new FindingsView(
          "Findings about the bound",
          "Which term dominates at the sliders' values, and whether the data contradict them.")),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  for (const BoundInput input :
       {BoundInput::NormX, BoundInput::Rank, BoundInput::NormU, BoundInput::Delta, BoundInput::Items}) {
    varied_->addItem(boundInputLabel(input), static_cast<int>(input));
  }
  for (const LineKind theorem : {LineKind::BoundFixed, LineKind::BoundUpdated})
    theorem_->addItem(labelOf(theorem), static_cast<int>(theorem));

  auto* choices = new QHBoxLayout;
  for (const auto& [label, box] : {std::pair{"&Curve over", varied_}, {"Terms &of", theorem_}}) {
    choices->addWidget(labelFor(label, box));
    choices->addWidget(box);
    choices->addSpacing(8);
    connect(box, &QComboBox::currentIndexChanged, refresher_, &Refresher::request);
  }
  choices->addStretch();
  auto* below = new QVBoxLayout;
  below->addLayout(choices);
  below->addWidget(findings_, 1);
  layOutChartPage(this, "explorer", {curves_, terms_}, below, 150);
  connect(&workspace, &Workspace::changed, refresher_, &Refresher::request);
}

void ExplorerPage::refresh() {
  if (workspace_.isEmpty()) return;
  const BoundExploration exploration = exploreBound(workspace_.document(), workspace_.view().dataset,
                                                    static_cast<BoundInput>(varied_->currentData().toInt()),
                                                    static_cast<LineKind>(theorem_->currentData().toInt()));
  const bool hasModel = workspace_.study().hasBounds();
  for (FigureView* chart : {curves_, terms_}) {
    chart->setPlaceholder(hasModel ? "The bound follows when AS-NMF has been trained."
                                   : "Tick AS-NMF on the left.");
  }
  curves_->setFigure(exploration.curves);
  terms_->setFigure(exploration.terms);
  findings_->setParagraphs(exploration.findings);
}

}  // namespace asnmf
