#include "ui/stability/stability_tab.h"

#include <QHBoxLayout>
#include <QToolTip>

#include "core/base/text.h"
#include "core/report/stability/certified_accuracy.h"
#include "core/report/stability/churn_figures.h"
#include "core/report/stability/rank_figures.h"
#include "core/report/stability/stability_figures.h"
#include "core/stability/churn.h"
#include "core/stability/rank_sweep.h"
#include "core/study/parse_options.h"
#include "ui/stability/certificate_job.h"

namespace asnmf {
namespace {

const QString kChurnHelp =
    "Refits every model twice for each repeat: without 1% of the training data, and from another seed.";
const QString kCertificateHelp = "Fits AS-NMF on a share of the items, and bounds its loss from the others.";
const QString kReplacementsHelp =
    "Fits AS-NMF on a share of the items. Then it refits ten times, each with one item replaced, to see how "
    "far a loss moves.";
const QString kRankSweepHelp =
    "Fits AS-NMF four times at each of the ranks 2, 4, 8 and so on, up to 128 or the slider's rank.";

}  // namespace

StabilityTab::StabilityTab(Workspace& workspace)
    : workspace_(workspace),
      pageChoice_(described(new QTabBar, "Stability views",
                            "How far the lists move, what is guaranteed, and what the paper's bounds say.")),
      measure_(described(new QPushButton("&Measure"), "Measure stability", kChurnHelp)),
      refit_(
          described(new QComboBox, "Refit", "What differs between the two fits whose lists are compared.")),
      axis_(described(new QComboBox, "Against",
                      "What the measurements run along. The other of the two stays at its slider.")),
      scale_(
          described(new QLineEdit, "Rating scale",
                    "The lowest and highest rating that is possible, as in 1, 5. A certificate for ratings "
                    "needs it, and it must not be read off the data.")),
      scaleLabel_(labelFor("S&cale", scale_)),
      delta_(new ValueSlider("Failure chance δ", "Delta",
                             "The chance that a certificate or a bound fails. Changing it refits nothing.")),
      measured_(new MeasuredPage),
      churnJob_(new MeasurementJob(workspace, MeasurementJob::kChurn, this)),
      holdoutJob_(new MeasurementJob(workspace, MeasurementJob::kHoldouts, this)),
      sweepJob_(new MeasurementJob(workspace, "rank sweep", this)),
      refresher_(new Refresher(this, [this] { refresh(); })) {
  new CertificateJob(workspace, this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 2, 6, 6);
  layout->setSpacing(2);
  layout->addLayout(buildHeader());
  layout->addWidget(measured_, 1);

  connect(pageChoice_, &QTabBar::currentChanged, this, &StabilityTab::refresh);
  connect(measure_, &QPushButton::clicked, this, &StabilityTab::measure);
  connect(scale_, &QLineEdit::editingFinished, this, &StabilityTab::declareScale);
  connect(delta_, &ValueSlider::moved, this,
          [this](double delta) { workspace_.editView([&](View& view) { view.whatIf.delta = delta; }); });
  for (QComboBox* box : {refit_, axis_})
    connect(box, &QComboBox::currentIndexChanged, refresher_, &Refresher::request);
  refresher_->follow(workspace);
}

QLayout* StabilityTab::buildHeader() {
  pageChoice_->setDrawBase(false);
  for (const char* name : {"Churn", "Certificates", "Paper's bounds", "Rank sweep"})
    pageChoice_->addTab(name);
  refit_->addItem("Without 1% of the data", static_cast<int>(LineKind::Churn));
  refit_->addItem("From another seed", static_cast<int>(LineKind::SeedChurn));
  axis_->addItem("By rate", static_cast<int>(HoldoutAxis::Rate));
  axis_->addItem("By rank", static_cast<int>(HoldoutAxis::Rank));
  scale_->setPlaceholderText("low, high");
  scale_->setFixedWidth(fontMetrics().horizontalAdvance("low, high") + 20);
  delta_->setStops({0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5}, 4);
  delta_->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);

  auto* header = new QHBoxLayout;
  header->setSpacing(6);
  header->addWidget(pageChoice_, 0, Qt::AlignBottom);
  header->addStrut(delta_->sizeHint().height());
  header->addStretch();
  for (QWidget* control :
       std::initializer_list<QWidget*>{scaleLabel_, scale_, delta_, refit_, axis_, measure_})
    header->addWidget(control);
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

void StabilityTab::measure() {
  if (!job()->canStart()) return;
  if (page() == Page::RankSweep) {
    return job()->start([](const MeasurementInputs& job) {
      // A longer sweep is taken up, and not replaced.
      const RankSweep* begun = job.results.rankSweep(job.study);
      const int largest = std::max({kDefaultLargestSweptRank, job.study.chartRank,
                                    begun != nullptr ? 1 << std::min(begun->plannedRanks, 30) : 0});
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
  for (QWidget* part : std::initializer_list<QWidget*>{scaleLabel_, scale_})
    part->setVisible(showsHoldouts && usesValues(study.task));
  if (!scale_->isModified()) {
    const std::optional<Range>& scale = study.ratingScale;
    scale_->setText(scale ? formatExact(scale->low) + ", " + formatExact(scale->high) : QString());
  }
  delta_->setVisible(showsHoldouts);
  delta_->setValue(workspace_.view().whatIf.delta);

  measure_->setEnabled(job()->canStart() && (page() == Page::RankSweep || !lacking().empty()));
  const std::array helps{kChurnHelp, kCertificateHelp, kReplacementsHelp, kRankSweepHelp};
  describeWidget(measure_, "Measure stability", helps[pageChoice_->currentIndex()]);
  measured_->setContent(page() == Page::Churn          ? churnContent()
                        : page() == Page::Certificates ? certificatesContent()
                        : page() == Page::PaperBounds  ? paperContent()
                                                       : sweepContent());
}

QString StabilityTab::stateText() const {
  return job()->isRunning()     ? "Measuring…"
         : workspace_.dataset() ? "Not measured for these settings. Press Measure."
                                : "Not measured, and the data are not loaded.";
}

MeasuredPage::Content StabilityTab::churnContent() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  const auto kind = static_cast<LineKind>(refit_->currentData().toInt());
  const QString verdict = churnVerdict(document, dataset, kind);
  QStringList details{"Churn: the share of a user's top list that changes when the model is trained again.",
                      "Read it against accuracy: Popular hardly moves, and that is no merit."};
  if (verdict.isEmpty()) details << "Measure: " + kChurnHelp;
  if (!document.study.outside.empty())
    details << "Your own model: it takes part if X-refit.csv or X-reseed.csv lies beside its scores X.csv.";
  return {verdict.isEmpty() ? stateText() : verdict,
          {churnByModel(document, dataset, kind), churnScatter(document, dataset, kind)},
          {stateText(), stateText()},
          details,
          churnTestsTable(document, dataset, kind)};
}

MeasuredPage::Content StabilityTab::certificatesContent() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  Verdict loss = certificateVerdict(document, dataset);
  if (loss.details.isEmpty()) loss.details << "Measure: " + kCertificateHelp;
  const bool hasAccuracy = certifiesAccuracy(document.study);
  return {
      (certifiedAccuracyVerdict(document, dataset) + '\n' + loss.sentence).trimmed(),
      {certifiedAccuracyFigure(document, dataset), certificateFigure(document, dataset, axis())},
      {hasAccuracy ? "No results yet."
       : infoOf(document.study.task).ranksItems
           ? "Choose the split New users to certify every model's accuracy."
           : "Accuracy is certified for the ranking task only.",
       stateText()},
      loss.details,
      hasAccuracy ? certifiedAccuracyTable(document, dataset) : certificateTable(document, dataset, axis())};
}

MeasuredPage::Content StabilityTab::paperContent() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  Verdict verdict = paperVerdict(document, dataset);
  if (!lacking().empty()) verdict.details << "Measure: " + kReplacementsHelp;
  return {verdict.sentence,
          {lossFigure(document, dataset, axis()), betaFigure(document, dataset, axis())},
          {stateText(), stateText()},
          verdict.details,
          holdoutTable(document, dataset, axis())};
}

MeasuredPage::Content StabilityTab::sweepContent() const {
  const Document& document = workspace_.document();
  const int dataset = document.view.dataset;
  const QString verdict = rankSweepVerdict(document, dataset);
  return {verdict.isEmpty() ? stateText() : verdict,
          rankSweepFigures(document, dataset),
          {stateText(), stateText(), stateText()},
          {"To choose a rank: tick Auto beside the rank slider, which chooses inside each split. This sweep "
           "sees pairs that other splits test on.",
           "Measure: " + kRankSweepHelp},
          rankSweepTable(document, dataset)};
}

}  // namespace asnmf
