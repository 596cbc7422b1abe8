#include "ui/stability/stability_tab.h"

#include <QStackedWidget>
#include <QTabBar>

#include "core/report/stability_figures.h"
#include "core/report/stability_verdict.h"
#include "ui/stability/explorer_page.h"
#include "ui/widgets/chart_page.h"

namespace asnmf {
namespace {

const QString kHoldoutHelp =
    "Fits AS-NMF on the training rate's share of the items and measures its loss on the others. Then it "
    "refits ten times, each with one item replaced, to see how far a loss moves.";

}  // namespace

StabilityTab::StabilityTab(Workspace& workspace)
    : workspace_(workspace),
      measure_(described(new QPushButton("&Measure"), "Measure stability", kHoldoutHelp)),
      axis_(described(new QComboBox, "Against",
                      "What the measurements run along. The other of the two stays at its slider.")),
      delta_(
          new ValueSlider("Failure chance δ", "Delta",
                          "The chance that the certificate or a bound fails. Changing it refits nothing.")),
      lossChart_(new FigureView),
      betaChart_(new FigureView),
      verdict_(new FindingsView("Verdict",
                                "What is guaranteed, what is only estimated, and how loose the paper's "
                                "bounds are, at the sliders' rank and rate.")),
      table_(new TableView),
      job_(new MeasurementJob(
          workspace, "stability",
          [](const StabilityResults& from, StabilityResults& to) { to.itemHoldouts = from.itemHoldouts; },
          this)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  axis_->addItem("Training rate", static_cast<int>(HoldoutAxis::Rate));
  axis_->addItem("Rank", static_cast<int>(HoldoutAxis::Rank));
  delta_->setStops({0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}, 4);

  auto* pageChoice =
      described(new QTabBar, "Stability views",
                "What is measured on the data, or the paper's bound as a curve over its inputs.");
  pageChoice->setDrawBase(false);
  pageChoice->addTab("Measured");
  pageChoice->addTab("Bound explorer");
  auto* pages = new QStackedWidget;
  pages->addWidget(buildMeasuredPage());
  pages->addWidget(new ExplorerPage(workspace));

  auto* header = new QHBoxLayout;
  header->addWidget(pageChoice, 0, Qt::AlignBottom);
  header->addStretch();
  header->addWidget(measure_);
  header->addWidget(labelFor("&against", axis_));
  header->addWidget(axis_);
  header->addSpacing(24);
  header->addWidget(delta_);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 2, 6, 6);
  layout->setSpacing(2);
  layout->addLayout(header);
  layout->addWidget(pages, 1);
  header->setSpacing(6);

  connect(pageChoice, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
  connect(measure_, &QPushButton::clicked, this, &StabilityTab::measure);
  connect(delta_, &ValueSlider::moved, this,
          [this](double delta) { workspace_.editView([&](View& view) { view.whatIf.delta = delta; }); });
  connect(axis_, &QComboBox::currentIndexChanged, refresher_, &Refresher::request);
  connect(&workspace, &Workspace::changed, refresher_, &Refresher::request);
  connect(&workspace.jobs(), &JobQueue::runningChanged, refresher_, &Refresher::request);
}

QWidget* StabilityTab::buildMeasuredPage() {
  auto* below = new QHBoxLayout;
  below->addWidget(verdict_, 1);
  below->addWidget(table_, 1);
  auto* page = new QWidget;
  layOutChartPage(page, "stability", {lossChart_, betaChart_}, below, 215);
  return page;
}

HoldoutAxis StabilityTab::axis() const {
  return static_cast<HoldoutAxis>(axis_->currentData().toInt());
}

void StabilityTab::measure() {
  if (!job_->canStart()) return;
  job_->start([along = axis()](const MeasurementInputs& job) {
    measureItemHoldouts(job.study, job.dataset, holdoutsAlong(job.study, along), job.results.stability,
                        job.progress, job.onMeasured);
  });
}

void StabilityTab::refresh() {
  if (workspace_.isEmpty()) return;
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  const bool complete =
      countHoldouts(document, dataset, axis()) == std::ssize(holdoutsAlong(document.study, axis()));
  measure_->setEnabled(job_->canStart() && !complete);
  delta_->setValue(document.view.whatIf.delta);

  const QString state = job_->isRunning()      ? "Measuring…"
                        : workspace_.dataset() ? "Not measured for these settings. Press Measure."
                                               : "Not measured, and the data are not loaded.";
  for (const auto& [chart, build] : {std::pair{lossChart_, &lossFigure}, {betaChart_, &betaFigure}}) {
    chart->setPlaceholder(state);
    chart->setFigure(build(document, dataset, axis()));
  }
  const QStringList verdict = stabilityVerdict(document, dataset);
  verdict_->setParagraphs(verdict.isEmpty() ? QStringList{state, "Measure: " + kHoldoutHelp} : verdict);
  const Table table = holdoutTable(document, dataset, axis());
  table_->setTable(table);
  table_->setVisible(!table.rows.empty());
}

}  // namespace asnmf
