#include "ui/sweep/rank_page.h"

#include "core/report/stability/rank_figures.h"
#include "core/stability/rank_sweep.h"
#include "ui/widgets/chart_page.h"

namespace asnmf {
namespace {

const QString kSweepHelp =
    "Fits AS-NMF three times at each of the ranks 2, 4, 8 and so on, and suggests the smallest rank that is "
    "as good as the best. It scores on a tenth of the training part, and never sees the test part.";

}  // namespace

RankPage::RankPage(Workspace& workspace)
    : workspace_(workspace),
      charts_{new FigureView, new FigureView, new FigureView},
      sweep_(described(new QPushButton("S&weep ranks"), "Sweep ranks", kSweepHelp)),
      largest_(described(new QComboBox, "Largest rank",
                         "Where the sweep ends. Each doubling takes two to four times as long.")),
      apply_(
          described(new QPushButton, "Choose the rank in each split",
                    "Turns on Auto beside the rank slider. A fair comparison needs this: the suggested rank "
                    "was chosen on data that other splits test on.")),
      advice_(new FindingsView("Suggestion", "The rank that the sweep suggests, and why.")),
      table_(new TableView),
      job_(new MeasurementJob(workspace, "rank sweep", this)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  for (const int rank : {16, 32, 64, 128, 256, 512}) largest_->addItem(QString::number(rank), rank);
  largest_->setCurrentIndex(largest_->findData(kDefaultLargestSweptRank));

  auto* actions = new QHBoxLayout;
  actions->addWidget(sweep_);
  actions->addWidget(labelFor("u&p to", largest_));
  actions->addWidget(largest_);
  actions->addSpacing(24);
  actions->addWidget(apply_);
  actions->addStretch();
  auto* words = new QVBoxLayout;
  words->addLayout(actions);
  words->addWidget(advice_, 1);
  auto* below = new QHBoxLayout;
  below->addLayout(words, 4);
  below->addWidget(table_, 5);
  layOutChartPage(this, "rank", {charts_[0], charts_[1], charts_[2]}, below, 245);

  connect(sweep_, &QPushButton::clicked, this, &RankPage::sweep);
  connect(apply_, &QPushButton::clicked, this, &RankPage::chooseInEachSplit);
  refresher_->follow(workspace);
}

void RankPage::sweep() {
  if (!job_->canStart()) return;
  job_->start([largest = largest_->currentData().toInt()](const MeasurementInputs& job) {
    sweepRanks(job.study, job.dataset, largest, job.results, job.trainer, job.progress, job.onMeasured);
  });
}

void RankPage::chooseInEachSplit() {
  workspace_.editStudy([](Study& study) { study.showRank(kAutoRank); });
}

void RankPage::refresh() {
  if (workspace_.isEmpty()) return;
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  const RankSweep* shown = shownSweep(document, dataset);
  const bool inUse = document.study.choosesRank();
  sweep_->setEnabled(job_->canStart());
  apply_->setVisible(shown != nullptr);
  apply_->setEnabled(!inUse && !job_->isRunning() && workspace_.hasAllData());
  apply_->setText(inUse ? "Each split chooses its rank" : "Choose the r&ank in each split");

  const QString state = job_->isRunning()       ? "Sweeping…"
                        : !workspace_.dataset() ? "No sweep, and the data are not loaded."
                        : !workspace_.results().store.all<RankSweep>().empty()
                            ? "The last sweep was for other settings or data."
                            : "No sweep yet.";
  const std::array<Figure, 3> figures = rankSweepFigures(document, dataset);
  for (std::size_t chart = 0; chart < charts_.size(); ++chart) {
    charts_[chart]->setPlaceholder(state);
    charts_[chart]->setFigure(figures[chart]);
  }
  advice_->setParagraphs(shown != nullptr ? rankAdvice(document, dataset)
                                          : QStringList{state, "Sweep ranks: " + kSweepHelp});
  table_->setTable(rankSweepTable(document, dataset));
  table_->setVisible(shown != nullptr);
}

}  // namespace asnmf
