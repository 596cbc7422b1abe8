#include "ui/parts/parts_pages.h"

#include "core/figures/figure_data.h"
#include "core/report/parts/parts_figures.h"
#include "core/report/parts/parts_findings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/how_to_read.h"

namespace asnmf {
namespace {

class SamplesPage : public PartsPage {
 public:
  explicit SamplesPage(Workspace& workspace) : PartsPage(workspace, sumFinding, {sumFigure, weightsFigure}) {
    sample_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    sample_->setMinimumContentsLength(14);
    addControl(sample_);
    connect(sample_, &QComboBox::activated, this, [this](int sample) {
      workspace_.edit("showing another sample", [sample](Study&, View& view) { view.sample = sample; });
    });
  }

 private:
  void refresh() override {
    const QStringList& samples = workspace_.results().facts.matrix.data->samples;
    if (std::exchange(listed_, samples) != samples) {
      sample_->clear();
      sample_->addItems(samples);
    }
    sample_->setCurrentIndex(shownSample(workspace_.document()));
    PartsPage::refresh();
  }

  QComboBox* sample_ =
      described(new QComboBox, "Sample", "The sample that is shown as the sum of its parts.");
  QStringList listed_;
};

class RankPage : public PartsPage {
 public:
  explicit RankPage(Workspace& workspace) : PartsPage(workspace, rankFinding, {surveyFigure}) {}

 private:
  void refresh() override {
    const PartsResults results(workspace_.study(), workspace_.results());
    if (results.lacksSurvey || (results.survey && results.survey->isComplete)) return PartsPage::refresh();
    offer(
        "A survey fits each rank to many resamples of the data, and shows at which the parts come back the "
        "same.",
        workspace_.dataset() ? "Survey the ranks" : "", [this] {
          workspace_.edit("surveying the ranks", [](Study& study, View&) { study.parts.surveys = true; });
        });
  }
};

}  // namespace

PartsPage::PartsPage(Workspace& workspace, Find find, const std::vector<Draw>& figures)
    : workspace_(workspace),
      refresher_(new Refresher(this,
                               [this] {
                                 if (workspace_.study().findsParts()) refresh();
                               })),
      find_(std::move(find)),
      headline_(answerLabel("finding")),
      detail_(plainLabel()),
      controls_(inRow({}, kPad)) {
  detail_->setObjectName("finding-detail");
  detail_->setForegroundRole(QPalette::PlaceholderText);
  controls_->addWidget(howToRead([this] {
    Explanations captions;
    for (const auto& [view, draw] : figures_)
      captions.push_back({view->figure().title, view->figure().caption});
    return captions;
  }));
  column_ = inColumn({cardOf(inColumn({inRow({{headline_, 1}, controls_}, kPad), detail_}, kTight))}, kGap);
  for (const Draw& draw : figures) {
    auto* view = new FigureView;
    // Its share of the height alone decides.
    view->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    column_->addWidget(view, 2 + static_cast<int>(figures_.size()));
    figures_.emplace_back(view, draw);
  }
  content_ = paneOf(column_);
  layOut(this, inColumn({content_, empty_}), {0, kGap, 0, 0});
  offer({});
  refresher_->follow(workspace);
  connect(&workspace, &Workspace::datasetChanged, this, [this] {
    detail_->clear();
    for (const auto& [view, draw] : figures_) view->setFigure({});
  });
}

void PartsPage::refresh() {
  const Document& document = workspace_.document();
  const Outcome outcome = find_(document);
  const bool isChoosing = PartsResults(document.study, workspace_.results()).rank == 0;
  const bool isAwaited = !workspace_.jobs().isIdle() || workspace_.isTraining();
  headline_->setText(!outcome.headline.isEmpty() ? outcome.headline
                     : !isAwaited                ? "These results are missing"
                     : isChoosing                ? "Choosing the rank…"
                                                 : "Working on it…");
  if (!outcome.headline.isEmpty() || !isAwaited) detail_->setText(outcome.detail);
  for (const auto& [view, draw] : figures_) {
    const Figure figure = draw(document);
    if (hasData(figure) || !isAwaited) view->setFigure(figure);
  }
  offer(outcome.headline.isEmpty() && !hasData(figures_.front().first->figure()) ? headline_->text()
                                                                                 : QString());
}

void PartsPage::addControl(QWidget* control) {
  controls_->insertWidget(0, control);
}

void PartsPage::offer(const QString& sentence, const QString& button, std::function<void()> action) {
  empty_->say(sentence, button, std::move(action));
  empty_->setVisible(!sentence.isEmpty());
  content_->setVisible(sentence.isEmpty());
}

QWidget* makePartsPage(Workspace& workspace) {
  return new PartsPage(workspace, partsFinding, {partsFigure});
}

QWidget* makeSamplesPage(Workspace& workspace) {
  return new SamplesPage(workspace);
}

QWidget* makeRankPage(Workspace& workspace) {
  return new RankPage(workspace);
}

QWidget* makeAccuracyPage(Workspace& workspace) {
  return new PartsPage(workspace, accuracyFinding, {labelsFigure});
}

}  // namespace asnmf
