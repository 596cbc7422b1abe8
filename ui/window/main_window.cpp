#include "ui/window/main_window.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSlider>
#include <QStackedWidget>
#include <QTabWidget>

#include "core/io/formats/image_files.h"
#include "core/report/common/compare_text.h"
#include "core/report/common/figure_edits.h"
#include "core/study_file/study_file.h"
#include "ui/analyse/analyse_tab.h"
#include "ui/compare/compare_tab.h"
#include "ui/data/data_tab.h"
#include "ui/explore/explore_tab.h"
#include "ui/export/export_preferences.h"
#include "ui/parts/new_samples_page.h"
#include "ui/stability/stability_tab.h"
#include "ui/sweep/sweep_tab.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/export_button.h"
#include "ui/window/file_actions.h"
#include "ui/window/menus.h"
#include "ui/window/model_list.h"
#include "ui/window/outside_models.h"
#include "ui/window/problem_banner.h"
#include "ui/window/progress_strip.h"
#include "ui/window/slider_panel.h"
#include "ui/window/study_panel.h"
#include "ui/window/welcome_page.h"

namespace asnmf {
namespace {

QString droppedPath(const QMimeData* data) {
  return data->urls().size() == 1 ? data->urls().front().toLocalFile() : QString();
}

// `column` scrolls, and `foot` stays below it.
QWidget* sidePanel(QLayout* column, QWidget* foot) {
  constexpr int kPanelLines = 17;
  auto* content = new QWidget;
  layOut(content, column, {kPad, kPad - kTight, kPad, kGap});
  auto* area = new QScrollArea;
  area->setAccessibleName("Side panel");
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QWidget* panel = paneOf(inColumn({{area, 1}, foot}, 0));
  for (QWidget* part : {panel, content}) {
    part->setBackgroundRole(QPalette::Base);
    part->setAutoFillBackground(true);
  }
  panel->setFixedWidth(kPanelLines * panel->fontMetrics().height() + 2 * kPad);
  return panel;
}

}  // namespace

MainWindow::MainWindow()
    : files_(new FileActions(workspace_, this)), pages_(new QStackedWidget), tabs_(new QTabWidget) {
  pages_->addWidget(makeWelcomePage(*files_, new ProgressStrip(workspace_, *this)));
  pages_->addWidget(buildWorkbench());
  setCentralWidget(pages_);
  connect(&workspace_, &Workspace::changed, this, &MainWindow::refresh);
  refresh();
  buildMenus(*this, workspace_, *files_, *tabs_);
  setAcceptDrops(true);
  restoreLayout();
  keepExportChoicesInStudy();
  // Other data are first seen as their parts.
  connect(&workspace_, &Workspace::dataOpened, this, [this](const DataSource& source) {
    if (source.isMatrix) tabs_->setCurrentIndex(0);
  });
  connect(&workspace_.jobs(), &JobQueue::failed, this,
          [this](const QString&, const QString& message) { showError(this, message); });
}

MainWindow::~MainWindow() {
  // The children refer to the workspace, which as a member would go before them.
  const QSignalBlocker quietWorkspace(workspace_);
  const QSignalBlocker quietHistory(workspace_.history());
  const QSignalBlocker quietJobs(workspace_.jobs());
  workspace_.stop();
  while (auto* child = findChild<QWidget*>({}, Qt::FindDirectChildrenOnly)) delete child;
}

QWidget* MainWindow::buildWorkbench() {
  QWidget* header = makeDatasetHeader(workspace_, *files_);
  recommenders_ = buildRecommenders();
  parts_ = buildParts();
  QWidget* side =
      sidePanel(inColumn({header, Gap{kGap}, recommenders_.controls, parts_.controls, Gap{}}, kGap),
                new ProgressStrip(workspace_, *this));
  auto* banner = new ProblemBanner(workspace_, *files_);
  tabs_->setAccessibleName("Views");
  tabs_->setCornerWidget(makeExportButton(workspace_, *files_, *tabs_));

  QLayout* right = inColumn({banner, {tabs_, 1}}, kGap);
  right->setContentsMargins(kPad, kGap, kPad, kGap);
  return paneOf(inRow({side, {right, 1}}, 0));
}

void MainWindow::keepExportChoicesInStudy() {
  ExportPreferences& preferences = ExportPreferences::instance();
  connect(&preferences, &ExportPreferences::chosen, this, [this, &preferences] {
    workspace_.editView([&](View& view) { view = withFigureEdits(view, preferences.edits()); });
  });
  connect(&workspace_, &Workspace::changed, this,
          [this, &preferences] { preferences.follow(workspace_.document()); });
  preferences.follow(workspace_.document());
}

MainWindow::Bench MainWindow::buildRecommenders() {
  auto* sliders = new SliderPanel(workspace_, false);
  QWidget* controls = paneOf(inColumn({sliders, makeStudyFolds(workspace_)}, kGap));
  auto* compare = new CompareTab(workspace_, [this](QMenu& menu) { offerModels(menu, workspace_, this); });
  followSliders(sliders, compare);
  connect(sliders, &SliderPanel::lineRangeHeld, compare, &CompareTab::holdLineRange);
  return {controls,
          {{compare, "Compare"},
           {new AnalyseTab(workspace_), "Analyse"},
           {new SweepTab(workspace_), "Sweep"},
           {new StabilityTab(workspace_), "Stability"},
           {makeExploreTab(workspace_), "Explore"},
           {createDataTab(workspace_, [this] { files_->editImportOptions(); }), "Data"}}};
}

MainWindow::Bench MainWindow::buildParts() {
  auto* sliders = new SliderPanel(workspace_, true);
  accuracy_ = makeAccuracyPage(workspace_);
  newSamples_ = new NewSamplesPage(workspace_);
  followSliders(sliders, accuracy_);
  Bench bench{paneOf(inColumn({sliders, makeMatrixRows(workspace_, *files_)}, kGap)),
              {{makePartsPage(workspace_), "Parts"},
               {makeSamplesPage(workspace_), "Samples"},
               {makeRankPage(workspace_), "Rank"},
               {accuracy_, "Accuracy"},
               {newSamples_, "New samples"}}};
  // They need an owner before they are first shown.
  for (const auto& [page, name] : bench.tabs) {
    page->setParent(tabs_);
    page->hide();
  }
  return bench;
}

void MainWindow::followSliders(SliderPanel* sliders, const QWidget* pageWithLine) {
  connect(tabs_, &QTabWidget::currentChanged, sliders,
          [this, sliders, pageWithLine] { sliders->setLineInView(tabs_->currentWidget() == pageWithLine); });
  // Each drag is one step to undo.
  for (const QSlider* slider : sliders->findChildren<QSlider*>()) {
    for (const auto signal : {&QSlider::sliderPressed, &QSlider::sliderReleased})
      connect(slider, signal, this,
              [this, slider] { workspace_.history().setDragging(slider->isSliderDown()); });
  }
}

void MainWindow::showBench() {
  const bool findsParts = workspace_.study().findsParts();
  recommenders_.controls->setVisible(!findsParts);
  parts_.controls->setVisible(findsParts);
  auto wanted = (findsParts ? parts_ : recommenders_).tabs;
  if (findsParts && !workspace_.results().facts.matrix.scoresLabels)
    wanted.removeIf([this](const auto& tab) { return tab.first == accuracy_; });
  if (tabs_->widget(0) == wanted.front().first && tabs_->count() == wanted.size()) return;
  // Hidden, so that no page is shown on the way and starts its work.
  tabs_->hide();
  tabs_->clear();
  for (const auto& [page, name] : wanted) tabs_->addTab(page, name);
  tabs_->show();
}

void MainWindow::start(const QString& path) {
  recovery_.offer([this, path] {
    if (!path.isEmpty()) open(path);
  });
}

void MainWindow::open(const QString& path) {
  files_->open(path);
}

void MainWindow::refresh() {
  showBench();
  pages_->setCurrentIndex(workspace_.isEmpty() ? 0 : 1);
  QString name = QFileInfo(workspace_.studyPath()).fileName();
  if (name.isEmpty() && !workspace_.isEmpty()) name = datasetLabel(workspace_.results().facts);
  setWindowTitle(name.isEmpty() ? "asnmf[*]" : name.replace("[*]", "[*][*]") + "[*] – asnmf");
  setWindowModified(workspace_.hasUnsavedResults());
}

void MainWindow::restoreLayout() {
  if (!restoreGeometry(QSettings().value("window/geometry").toByteArray())) {
    resize(1280, 720);
    // The title bar needs room too.
    const QSize room = screen()->availableSize();
    if (room.width() <= width() || room.height() < height() + 40) setWindowState(Qt::WindowMaximized);
  }
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if ((workspace_.hasUnsavedResults() || workspace_.jobs().isWriting()) && !mayClose_) {
    event->ignore();
    files_->confirmDiscard([this] {
      mayClose_ = true;
      close();
    });
    return;
  }
  QSettings().setValue("window/geometry", saveGeometry());
  workspace_.stop();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!droppedPath(event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->acceptProposedAction();
  const QString path = droppedPath(event->mimeData());
  if (path.isEmpty()) return;
  const bool findsParts = workspace_.study().findsParts();
  if (findsParts && (isImageName(path) || (newSamples_->isVisible() && !isStudyPath(path)))) {
    tabs_->setCurrentWidget(newSamples_);
    return newSamples_->open(path);
  }
  if (!workspace_.isEmpty() && !findsParts && looksLikeScoreFolder(path))
    return addOutsideFolder(workspace_, this, path);
  files_->open(path, findsParts);
}

}  // namespace asnmf
