#include "ui/stability/stability_tab.h"

#include <QToolTip>

#include "core/base/text.h"
#include "core/report/common/compare_text.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/rank_figures.h"
#include "core/report/stability/stability_figures.h"
#include "core/report/stability/stability_terms.h"
#include "core/stability/churn.h"
#include "core/stability/rank_sweep.h"
#include "core/study/parse_options.h"
#include "ui/stability/certificate_job.h"

namespace asnmf {
namespace {

struct StabilityPage {
  const char* name;
  const char* question;
  const char* cost;  // What measuring does.
};

// In the order of StabilityTab::Page.
constexpr std::array kStabilityPages{
    StabilityPage{"Churn", "How much do the lists change when a model is trained again?",
                  "Measuring trains every model twice more for each repeat."},
    StabilityPage{"Certificates", "What is guaranteed of AS-NMF's loss on a new item?",
                  "Measuring trains it once for each point, on a share of the items."},
    StabilityPage{"Paper's bounds", "How far are the paper's bounds from what really happens?",
                  "Measuring trains AS-NMF eleven times for each point."},
    StabilityPage{"Rank sweep", "How do AS-NMF's validation score, loss and factors change with its rank?",
                  "Measuring trains it four times at each of the ranks 2, 4, 8 and so on."}};

int largestSweptRank(const Study& study) {
  return std::max(kDefaultLargestSweptRank, study.chartRank);
}

// A percentage without trailing zeros.
class ConfidenceBox : public QDoubleSpinBox {
 protected:
  QString textFromValue(double percent) const override { return locale().toString(percent, 'g', 14); }
};

}  // namespace

StabilityTab::StabilityTab(Workspace& workspace)
    : workspace_(workspace),
      pageChoice_(pageBar("Stability views")),
      scale_(
          described(new QLineEdit, "Rating scale",
                    "The lowest and highest rating that is possible, as in 1, 5. A certificate for ratings "
                    "needs it, and it must not be read off the data.")),
      confidence_(
          described(new ConfidenceBox, "Confidence",
                    "The chance 1 − δ that a certificate or a bound holds. Changing it refits nothing.")),
      refit_(
          described(new QComboBox, "Refit", "What differs between the two fits whose lists are compared.")),
      axis_(described(new QComboBox, "Against",
                      "What the measurements run along. The other of the two stays at its slider.")),
      measureRest_(
          linkButton("&Measure the rest", "Measures what this page still lacks.", [this] { measure(); })),
      answer_(new AnswerPage("stability", [this] { return explanations(); })),
      churnJob_(new MeasurementJob(workspace, MeasurementJob::kChurn, this)),
      holdoutJob_(new MeasurementJob(workspace, MeasurementJob::kHoldouts, this)),
      sweepJob_(new MeasurementJob(workspace, "rank sweep", this)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  new CertificateJob(workspace, this);
  answer_->addLink(measureRest_);
  layOut(this, inColumn({buildHeader(), {answer_, 1}}, kGap), {0, kGap, 0, 0});

  connect(pageChoice_, &QTabBar::currentChanged, this, &StabilityTab::refresh);
  connect(scale_, &QLineEdit::editingFinished, this, &StabilityTab::declareScale);
  connect(confidence_, &QDoubleSpinBox::valueChanged, this, [this](double percent) {
    workspace_.editView([&](View& view) { view.whatIf.delta = roundToDigits(1 - percent / 100, 6); });
  });
  for (QComboBox* box : {refit_, axis_})
    connect(box, &QComboBox::currentIndexChanged, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

QLayout* StabilityTab::buildHeader() {
  for (const StabilityPage& entry : kStabilityPages)
    pageChoice_->setTabToolTip(pageChoice_->addTab(entry.name), entry.question);
  refit_->addItem("Without 1% of the data", static_cast<int>(LineKind::Churn));
  refit_->addItem("From another seed", static_cast<int>(LineKind::SeedChurn));
  axis_->addItem("By rate", static_cast<int>(HoldoutAxis::Rate));
  axis_->addItem("By rank", static_cast<int>(HoldoutAxis::Rank));
  scale_->setPlaceholderText("low, high");
  scale_->setFixedWidth(fontMetrics().horizontalAdvance("low, high") + kPad + kGap);
  confidence_->setDecimals(10);
  confidence_->setSuffix("%");
  confidence_->setKeyboardTracking(false);
  scaleRow_ = paneOf(inRow({labelFor("S&cale", scale_), scale_}, kGap));
  confidenceRow_ = paneOf(inRow({labelFor("C&onfidence", confidence_), confidence_}, kGap));
  QBoxLayout* header = inRow({{pageChoice_, 1}, scaleRow_, confidenceRow_, refit_, axis_}, kPad);
  for (QWidget* row : {scaleRow_, confidenceRow_}) row->hide();
  // So that the cards stay put from page to page.
  header->addStrut(std::max(confidence_->sizeHint().height(), refit_->sizeHint().height()));
  return header;
}

MeasurementJob* StabilityTab::job() const {
  return page() == Page::Churn ? churnJob_ : page() == Page::RankSweep ? sweepJob_ : holdoutJob_;
}

HoldoutDepth StabilityTab::depth() const {
  return page() == Page::Certificates ? HoldoutDepth::Certificate : HoldoutDepth::Replacements;
}

std::vector<CellKey> StabilityTab::lacking() const {
  const Study& study = workspace_.study();
  const DatasetResults& results = workspace_.results();
  if (page() != Page::Churn) return holdoutsLacking(study, holdoutsAlong(study, axis()), depth(), results);
  const int dataset = workspace_.view().dataset;
  const std::vector<CellKey> shown = cellsOf(study, dataset, workspace_.document().shownGroup());
  std::vector<CellKey> keys = cellsLackingChurn(study, dataset, results);
  std::erase_if(keys, [&](const CellKey& key) { return std::ranges::count(shown, key) == 0; });
  return keys;
}

bool StabilityTab::isSweepLacking() const {
  const RankSweep* sweep = workspace_.results().rankSweep(workspace_.study());
  if (sweep == nullptr || std::ssize(sweep->ranks) < sweep->plannedRanks) return true;
  const DatasetFacts& facts = workspace_.results().facts;
  return 2 * sweep->ranks.back().rank <=
         std::min({largestSweptRank(workspace_.study()), facts.users, facts.items});
}

void StabilityTab::measure() {
  if (!job()->canStart()) return;
  if (page() == Page::RankSweep) {
    return job()->start([](const MeasurementInputs& job) {
      // A longer sweep is taken up, and not replaced.
      const RankSweep* begun = job.results.rankSweep(job.study);
      const int largest = std::max(largestSweptRank(job.study),
                                   begun != nullptr ? 1 << std::min(begun->plannedRanks, 30) : 0);
      sweepRanks(job.study, job.dataset, largest, job.results, job.trainer, job.progress, job.onMeasured);
    });
  }
  job()->start(
      [keys = lacking(), isChurn = page() == Page::Churn, deep = depth()](const MeasurementInputs& job) {
        if (isChurn) {
          measureChurn(job.study, job.index, job.dataset, keys, job.results, job.trainer, job.progress,
                       job.onMeasured);
        } else {
          measureItemHoldouts(job.study, job.dataset, keys, deep, job.results, job.progress, job.onMeasured);
        }
      });
}

void StabilityTab::declareScale() {
  if (!scale_->isModified()) return;
  scale_->setModified(false);
  const QString text = scale_->text().trimmed();
  try {
    workspace_.editStudy([&](Study& study) {
      study.ratingScale = text.isEmpty() ? std::nullopt : std::optional(parseRange(text, "The scale"));
    });
  } catch (const Error& error) {
    QToolTip::showText(scale_->mapToGlobal(scale_->rect().bottomLeft()), error.message().toHtmlEscaped());
  }
  refresher_->request();
}

void StabilityTab::refresh() {
  if (workspace_.isEmpty()) return;
  const Study& study = workspace_.study();
  const bool showsHoldouts = page() == Page::Certificates || page() == Page::PaperBounds;
  refit_->setVisible(page() == Page::Churn);
  axis_->setVisible(showsHoldouts);
  scaleRow_->setVisible(showsHoldouts && usesValues(study.task));
  if (!scale_->isModified()) {
    const std::optional<Range>& scale = study.ratingScale;
    scale_->setText(scale ? formatExact(scale->low) + ", " + formatExact(scale->high) : QString());
  }
  const double percent = roundToDigits(100 * (1 - workspace_.view().whatIf.delta), 12);
  const QSignalBlocker quiet(confidence_);
  if (percent != confidence_->value())
    confidence_->setRange(std::min(50.0, percent), std::max(99.99, percent));
  showValue(confidence_, percent);

  const AnswerPage::Content shown = content();
  confidenceRow_->setVisible(showsHoldouts && shown.hasCharts());
  if (!shown.hasCharts()) return invite();
  answer_->setContent(shown);
  measureRest_->setVisible(job()->canStart() &&
                           (page() == Page::RankSweep ? isSweepLacking() : !lacking().empty()));
  measureRest_->setToolTip(kStabilityPages[pageChoice_->currentIndex()].cost);
}

void StabilityTab::invite() {
  if (job()->isRunning()) return answer_->say("Measuring…");
  if (!workspace_.dataset()) return answer_->say("This is not measured, and the data are not loaded.");
  const StabilityPage& entry = kStabilityPages[pageChoice_->currentIndex()];
  if (page() == Page::Churn && lacking().empty())
    return answer_->say("No model has results to measure churn on.");
  if (page() == Page::Certificates && !workspace_.study().observedValues()) {
    return answer_->say("A certificate needs the lowest and highest rating that is possible.",
                        "Enter the scale", [this] { scale_->setFocus(); });
  }
  answer_->say(QString("%1 %2").arg(entry.question, entry.cost), "&Measure", [this] { measure(); });
}

AnswerPage::Content StabilityTab::content() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  if (page() == Page::Certificates) return certificatesContent();
  if (page() == Page::RankSweep) {
    const std::array figures = rankSweepFigures(document, dataset);
    return {rankSweepVerdict(document, dataset),
            {figures.begin(), figures.end()},
            {},
            rankSweepTable(document, dataset),
            {"Scored within the training data.", "A widening gap is overfitting.",
             "At 1, all find the same factors."}};
  }
  if (page() == Page::PaperBounds) {
    const Verdict verdict = paperVerdict(document, dataset);
    return {verdict.sentence,
            {lossFigure(document, dataset, axis()), betaFigure(document, dataset, axis())},
            verdict.details,
            holdoutTable(document, dataset, axis()),
            {"A bound above the dotted ceiling says nothing.",
             "The paper's β against the differences that were measured."}};
  }
  const QString verdict = churnVerdict(document, dataset, churnKind());
  return {verdict.isEmpty() ? "The answer comes when every model is measured." : verdict,
          {churnByModel(document, dataset, churnKind()), churnScatter(document, dataset, churnKind())},
          {},
          churnTestsTable(document, dataset, churnKind()),
          {{},
           QString("The best models lie towards the %1 left.")
               .arg(lowerIsBetter(rankedMeasure(document).metric) ? "bottom" : "top")}};
}

AnswerPage::Content StabilityTab::certificatesContent() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  const Verdict loss = certificateVerdict(document, dataset);
  return {(certifiedAccuracyVerdict(document, dataset) + ' ' + loss.sentence).trimmed(),
          {certifiedAccuracyFigure(document, dataset), certificateFigure(document, dataset, axis())},
          loss.details,
          certifiesAccuracy(document.study) ? certifiedAccuracyTable(document, dataset)
                                            : certificateTable(document, dataset, axis())};
}

Explanations StabilityTab::explanations() const {
  const Document& document = workspace_.document();
  return page() == Page::Churn          ? churnTerms(document, refitOf(churnKind()))
         : page() == Page::Certificates ? certificateTerms(document)
         : page() == Page::PaperBounds  ? paperBoundTerms(document)
                                        : rankSweepTerms(document);
}

}  // namespace asnmf
