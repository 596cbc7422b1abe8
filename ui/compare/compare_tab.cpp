#include "ui/compare/compare_tab.h"

#include <QEvent>
#include <QSplitter>

#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "core/report/compare/comparison.h"
#include "core/report/stability/bound_line.h"
#include "core/report/stability/churn_figures.h"
#include "ui/compare/table_pane.h"
#include "ui/stability/churn_pane.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/study_boxes.h"

namespace asnmf {
namespace {

// In place of a metric: hit rate against training rate, and NDCG against K.
constexpr int kPaperPair = -1;

// Gives the lower part the height that it asks for and the upper the rest, until the user moves the handle.
class FittingSplitter : public QSplitter {
 public:
  FittingSplitter(QWidget* upper, QWidget* lower) : QSplitter(Qt::Vertical) {
    for (QWidget* part : {upper, lower}) addWidget(part);
    setChildrenCollapsible(false);
    setStretchFactor(0, 1);
    connect(this, &QSplitter::splitterMoved, this, [this] { wasMoved_ = true; });
  }

 protected:
  bool event(QEvent* event) override {
    const bool handled = QSplitter::event(event);
    if (!wasMoved_ && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize)) {
      const QWidget* lower = widget(1);
      const int wanted =
          lower->hasHeightForWidth() ? lower->heightForWidth(width()) : lower->sizeHint().height();
      setSizes({std::max(1, height() - handleWidth() - wanted), wanted});
    }
    return handled;
  }

 private:
  bool wasMoved_ = false;
};

}  // namespace

CompareTab::CompareTab(Workspace& workspace)
    : workspace_(workspace),
      verdict_(answerLabel("verdict")),
      rateChart_(new FigureView),
      kChart_(new FigureView),
      charts_(new ChartPair(rateChart_, kChart_)),
      metric_(described(new QComboBox, "Metric",
                        "What both charts show. The paper's pair is sampled HR@10 on the left, which is our "
                        "reading of its “accuracy”, and NDCG on the right.")),
      k_(described(new QComboBox, "K", "The list length of the left chart and of the sentence above it.")),
      protocol_(described(new QComboBox, "Protocol",
                          protocolSentence(Protocol::Sampled) + '\n' + protocolSentence(Protocol::Full) +
                              '\n' + protocolSentence(Protocol::FullShared))),
      protocolLabel_(labelFor("&Protocol", protocol_)),
      line_(described(new QComboBox, "Line", "The bound or the measured churn that is drawn over the bars.")),
      sentence_(oneLineLabel()),
      details_(plainLabel()),
      showDetails_(
          disclosure("Details", "Shows the whole sentence about the line, and its formula.", details_)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  sentence_->setObjectName("line-sentence");
  details_->setObjectName("line-details");
  details_->setToolTip("Help ▸ Symbols and metrics explains the symbols.");
  details_->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* churn = new ChurnPane(workspace);
  // It takes the table's height, not the charts'.
  churn->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  churn->setMinimumHeight(16 * fontMetrics().height());
  QLayout* numbers = inRow({{createTablePane(workspace), 3}, {churn, 2}});
  QWidget* below = paneOf(inColumn({buildChoices(), sentence_, details_, {numbers, 1}}, 4));
  layOut(this, inColumn({verdict_, {new FittingSplitter(charts_, below), 1}}, 4), {6, 6, 6, 4});

  connect(showDetails_, &QAbstractButton::toggled, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

QLayout* CompareTab::buildChoices() {
  for (QComboBox* box : {metric_, k_, protocol_, line_})
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  onChoice(metric_, [this](int code) { chooseMetric(code); });
  onChoice(k_, [this](int k) { workspace_.editView([&](View& view) { view.k = k; }); });
  onChoice(protocol_, [this](int code) {
    workspace_.editView([&](View& view) { view.protocol = static_cast<Protocol>(code); });
  });
  onChoice(line_, [this](int code) {
    workspace_.editView([&](View& view) { view.line = static_cast<LineKind>(code); });
  });
  return inRow({labelFor("&Metric", metric_), metric_, k_, Gap{12}, protocolLabel_, protocol_, Gap{12},
                labelFor("Li&ne", line_), line_, showDetails_, Gap{}});
}

void CompareTab::chooseMetric(int code) {
  workspace_.editView([code](View& view) {
    if (code == kPaperPair) {
      const View paper;
      std::tie(view.metric, view.kMetric, view.protocol, view.k) =
          std::tie(paper.metric, paper.kMetric, paper.protocol, paper.k);
      return;
    }
    view.metric = view.kMetric = static_cast<Metric>(code);
    if (infoOf(view.metric).protocols.front() == Protocol::Full) view.protocol = Protocol::Full;
  });
}

void CompareTab::holdLineRange(const std::optional<std::pair<double, double>>& range) {
  heldRange_ = range;
  refresher_->request();
}

void CompareTab::refreshChoices() {
  const Study& study = workspace_.study();
  const View& view = workspace_.view();
  const bool ranks = infoOf(study.task).ranksItems;
  const Measure shown = shownMeasure(workspace_.document());
  QList<std::pair<QString, int>> metrics;
  if (ranks) metrics.append({"HR and NDCG, as in the paper", kPaperPair});
  for (const Metric metric : metricsOf(leadingMeasure(workspace_.document()).protocol))
    metrics.append({labelOf(metric), static_cast<int>(metric)});
  const bool showsPair =
      shown.metric == Metric::HitRate && kMeasures(workspace_.document()).front().metric == Metric::Ndcg;
  setChoices(metric_, metrics, showsPair ? kPaperPair : static_cast<int>(shown.metric));
  explainMetrics(metric_);
  showKChoices(k_, study, shown.k);

  const int sampled = static_cast<int>(Protocol::Sampled);
  const int full = static_cast<int>(Protocol::Full);
  setChoices(protocol_, {{"Sampled", sampled}, {"Full ranking", full}},
             view.protocol == Protocol::Sampled ? sampled : full);
  protocol_->setVisible(ranks && !study.onlyProtocol);
  protocolLabel_->setVisible(ranks && !study.onlyProtocol);
  setNamedChoices(line_, view.line);
}

void CompareTab::refreshLineText() {
  const Document& document = workspace_.document();
  const View& view = document.view;
  BoundExplanation text;
  if (isChurnLine(view.line)) {
    text.sentence = churnVerdict(document, view.dataset, view.line);
  } else if (view.line != LineKind::None) {
    text = explainBound(document, view.dataset);
  }
  const QString whole = (text.sentence + '\n' + text.formula).trimmed();
  const bool hasText = !text.sentence.isEmpty();
  sentence_->setText(text.sentence.simplified());
  sentence_->setToolTip(plainToolTip(whole));
  details_->setText(whole);
  showDetails_->setVisible(hasText);
  sentence_->setVisible(hasText && !showDetails_->isChecked());
  details_->setVisible(hasText && showDetails_->isChecked());
}

void CompareTab::refresh() {
  if (workspace_.isEmpty()) return;
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  refreshChoices();
  refreshLineText();
  const bool hasModels = !document.study.allModelNames(dataset).isEmpty();
  const QString verdict = bestModelVerdict(document, dataset);
  verdict_->setText(!verdict.isEmpty() ? verdict
                    : hasModels        ? "The best model is named here once every model has its results."
                                       : "There is no model to compare.");
  for (const auto& [chart, build] : {std::pair{rateChart_, &rateFigure}, {kChart_, &kFigure}}) {
    Figure figure = build(document, dataset);
    if (heldRange_) std::tie(figure.rightY.includeLow, figure.rightY.includeHigh) = *heldRange_;
    chart->setPlaceholder(!hasModels                ? "Tick a model on the left."
                          : workspace_.isTraining() ? "Training…"
                                                    : "No results yet.");
    chart->setFigure(figure);
  }
  charts_->followFigures();
}

}  // namespace asnmf
