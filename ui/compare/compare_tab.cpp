#include "ui/compare/compare_tab.h"

#include <QHBoxLayout>

#include "core/report/bound_line.h"
#include "core/report/churn_figures.h"
#include "core/report/churn_lines.h"
#include "core/report/compare_figures.h"
#include "core/report/compare_tables.h"
#include "core/report/compare_text.h"
#include "core/report/settings_tables.h"
#include "ui/stability/churn_pane.h"
#include "ui/widgets/chart_page.h"

namespace asnmf {
namespace {

enum class TableKind { Charts, ByRate, ByK, ByRank, Churn, Settings, Tuning };

// A metric and its K as one entry of a box.
constexpr int kMetricCodes = 16;
int codeOf(const Measure& measure) {
  return measure.k * kMetricCodes + static_cast<int>(measure.metric);
}

Table tableOf(TableKind kind, const Document& document) {
  switch (kind) {
    case TableKind::ByRate:
      return rateTable(document);
    case TableKind::ByK:
      return kTable(document);
    case TableKind::ByRank:
      return rankTable(document);
    case TableKind::Churn:
      return churnTable(document, document.view.dataset);
    case TableKind::Settings:
      return settingsTable(document, document.view.dataset);
    case TableKind::Tuning:
      return tuningTable(document, document.view.dataset);
    case TableKind::Charts:
      break;
  }
  return chartsTable(document, document.view.dataset);
}

}  // namespace

CompareTab::CompareTab(Workspace& workspace)
    : workspace_(workspace),
      rateChart_(new FigureView),
      kChart_(new FigureView),
      metric_(described(new QComboBox, "Metric",
                        "What the bars against training rate show. The paper does not define its accuracy; "
                        "we read it as sampled HR@10.")),
      protocol_(described(new QComboBox, "Protocol",
                          protocolSentence(Protocol::Sampled) + '\n' + protocolSentence(Protocol::Full) +
                              '\n' + protocolSentence(Protocol::FullShared))),
      line_(described(new QComboBox, "Line",
                      "What is drawn over the bars: one of the paper's bounds or β for AS-NMF, or every "
                      "model's measured churn.")),
      tableChoice_(described(new QComboBox, "Table", "Which table is shown below.")),
      table_(new TableView),
      sentence_(plainLabel()),
      formula_(plainLabel()),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  rateChart_->setAccessibleName("Chart against training rate");
  kChart_->setAccessibleName("Chart against K");
  formula_->setToolTip(
      "R: the largest column norm. m, n: the users and items with training data. r: the rank. M = R²: the "
      "largest possible loss.\nrisk: the mean training loss. δ: the chance that the bound fails.");
  QFont small = formula_->font();
  small.setPointSizeF(0.9 * small.pointSizeF());
  formula_->setFont(small);
  for (QLabel* label : {sentence_, formula_}) label->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* numberRows = new QVBoxLayout;
  numberRows->setSpacing(4);
  numberRows->addLayout(buildChoices());
  auto* words = new QVBoxLayout;
  words->addWidget(table_, 1);
  words->addWidget(sentence_);
  words->addWidget(formula_);
  auto* besideChurn = new QHBoxLayout;
  besideChurn->addLayout(words, 1);
  besideChurn->addWidget(new ChurnPane(workspace), 1);
  numberRows->addLayout(besideChurn, 1);
  layOutChartPage(this, "compare", {rateChart_, kChart_}, numberRows, 268);
  layout()->setContentsMargins(6, 6, 6, 6);

  connect(&workspace, &Workspace::changed, refresher_, &Refresher::request);
  connect(&workspace.jobs(), &JobQueue::runningChanged, refresher_, &Refresher::request);
}

QLayout* CompareTab::buildChoices() {
  auto* row = new QHBoxLayout;
  for (const auto& [label, box] : {std::pair{"&Metric", metric_},
                                   {"&Protocol", protocol_},
                                   {"Li&ne", line_},
                                   {"Ta&ble", tableChoice_}}) {
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    row->addWidget(labelFor(label, box));
    row->addWidget(box);
    row->addSpacing(8);
  }
  row->addStretch();
  onChoice(metric_, [this](int code) {
    workspace_.editView([&](View& view) {
      view.metric = static_cast<Metric>(code % kMetricCodes);
      if (code >= kMetricCodes) view.k = code / kMetricCodes;
    });
  });
  onChoice(protocol_, [this](int code) {
    workspace_.editView([&](View& view) { view.protocol = static_cast<Protocol>(code); });
  });
  onChoice(line_, [this](int code) {
    workspace_.editView([&](View& view) { view.line = static_cast<LineKind>(code); });
  });
  onChoice(tableChoice_, [this](int) { refresher_->request(); });
  return row;
}

void CompareTab::holdLineRange(const std::optional<std::pair<double, double>>& range) {
  heldRange_ = range;
  refresher_->request();
}

void CompareTab::refreshChoices() {
  const Study& study = workspace_.study();
  const View& view = workspace_.view();
  const bool ranks = study.task == Task::Ranking;
  const Measure shown = rateMeasure(workspace_.document());
  QList<std::pair<QString, int>> metrics;
  for (const Metric metric : metricsOf(study.task, view.protocol)) {
    for (const int k : ranks ? study.ks : std::vector{0}) {
      const Measure measure{shown.protocol, metric, k};
      metrics.append({isPaperAccuracy(measure) ? "Accuracy (HR@10)" : metricLabel(measure), codeOf(measure)});
    }
  }
  setChoices(metric_, metrics, codeOf(shown));

  const int sampled = static_cast<int>(Protocol::Sampled);
  const int full = static_cast<int>(Protocol::Full);
  if (ranks) {
    setChoices(protocol_, {{"Sampled", sampled}, {"Full ranking", full}},
               view.protocol == Protocol::Sampled ? sampled : full);
  } else {
    setChoices(protocol_, {{"All test ratings", 0}}, 0);
  }
  protocol_->setEnabled(ranks);
  setNamedChoices(line_, view.line);

  QList<std::pair<QString, int>> tables{{"Both charts", static_cast<int>(TableKind::Charts)},
                                        {"By rate, as in the paper", static_cast<int>(TableKind::ByRate)}};
  if (ranks) tables.append({"By K, as in the paper", static_cast<int>(TableKind::ByK)});
  if (study.allRanks().size() > 1) tables.append({"By rank", static_cast<int>(TableKind::ByRank)});
  if (isChurnLine(view.line)) tables.append({"Churn", static_cast<int>(TableKind::Churn)});
  tables.append({"Settings used", static_cast<int>(TableKind::Settings)});
  tables.append({"What validation tried", static_cast<int>(TableKind::Tuning)});
  // A churn line brings its table with it.
  const int churn = static_cast<int>(TableKind::Churn);
  const bool churnIsNew = isChurnLine(view.line) && tableChoice_->findData(churn) < 0;
  setChoices(tableChoice_, tables, churnIsNew ? churn : tableChoice_->currentData().toInt());
  if (tableChoice_->currentIndex() < 0) tableChoice_->setCurrentIndex(0);
}

void CompareTab::refresh() {
  if (workspace_.isEmpty()) return;
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  refreshChoices();
  const bool hasModels = !document.study.allModelNames(dataset).isEmpty();
  for (const auto& [chart, build] : {std::pair{rateChart_, &rateFigure}, {kChart_, &kFigure}}) {
    Figure figure = build(document, dataset);
    if (heldRange_) std::tie(figure.rightY.includeLow, figure.rightY.includeHigh) = *heldRange_;
    chart->setPlaceholder(!hasModels                ? "Tick a model on the left."
                          : workspace_.isTraining() ? "Training…"
                                                    : "No results yet.");
    chart->setFigure(figure);
  }
  const Table table = tableOf(static_cast<TableKind>(tableChoice_->currentData().toInt()), document);
  // A what-if drag leaves it as it is, and laying it out again would take much of a frame.
  if (table != table_->table()) table_->setTable(table);
  if (isChurnLine(document.view.line)) {
    sentence_->setText(churnVerdict(document, dataset, document.view.line));
    formula_->hide();
    return;
  }
  formula_->show();
  const BoundExplanation explanation = explainBound(document, dataset);
  sentence_->setText(explanation.sentence);
  formula_->setText(explanation.formula);
}

}  // namespace asnmf
