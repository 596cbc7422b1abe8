#include "ui/parts/new_samples_page.h"

#include <QFileDialog>

#include "core/report/parts/parts_figures.h"
#include "core/report/parts/parts_findings.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

const QString kReadingSamples = "read new samples";
const QString kPredicting = "predict";

}  // namespace

NewSamplesPage::NewSamplesPage(Workspace& workspace)
    : PartsPage(workspace,
                [this](const Document& document) {
                  if (!isCurrent()) return Outcome();
                  Outcome outcome = newSampleFinding(document, prediction_, shown_);
                  outcome.detail = (given_.warnings + QStringList{outcome.detail}).join(' ');
                  return outcome;
                },
                {[this](const Document& document) {
                  return isCurrent() ? newSampleFigure(document, prediction_, shown_) : Figure();
                }}) {
  addControl(linkButton("Other samples…", "Opens another table or image.", [this] { chooseFile(); }));
  QWidget* card = cardOf(inRow({table_}));
  card->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  column_->addWidget(card, 2);
  connect(table_, &TableView::currentRowChanged, this, [this](int row) {
    shown_ = std::max(row, 0);
    refresher_->request();
  });
  connect(&workspace, &Workspace::datasetChanged, this, [this] {
    for (const QString& purpose : {kReadingSamples, kPredicting}) workspace_.jobs().stop(purpose);
    given_ = {};
  });
}

void NewSamplesPage::open(const QString& path) {
  workspace_.jobs().compute(
      kReadingSamples,
      [path, known = workspace_.results().facts.matrix.data, options = workspace_.source().import](
          const Progress& progress) { return loadNewSamples(path, *known, options, decodeImage, progress); },
      [this](const NewSamples& read) {
        workspace_.jobs().stop(kPredicting);
        given_ = read;
        predicted_ = started_ = nullptr;
        shown_ = 0;
        table_->setTable({});
        column_->setStretchFactor(table_->parentWidget(), read.samples->sampleCount() > 1 ? 2 : 1);
        refresher_->request();
      });
}

void NewSamplesPage::chooseFile() {
  const QFileDialog* dialog =
      openFileDialog(this, "Open new samples", Pick::File, QFileInfo(workspace_.source().path).path());
  connect(dialog, &QFileDialog::fileSelected, this, &NewSamplesPage::open, Qt::QueuedConnection);
}

bool NewSamplesPage::isCurrent() const {
  return predicted_ && predicted_ == PartsResults(workspace_.study(), workspace_.results()).fit;
}

void NewSamplesPage::refresh() {
  const PartsResults results(workspace_.study(), workspace_.results());
  if (!given_.samples) {
    return offer(QString("Drop %1 here, to see how the parts rebuild new samples%2.")
                     .arg(results.matrix->shape.isValid() ? "an image, a folder or a table" : "a table",
                          results.matrix->labels.isEmpty() ? "" : " and which labels they get"),
                 "Open a file…", [this] { chooseFile(); });
  }
  if (results.fit && std::exchange(started_, results.fit) != results.fit) predict(results);
  PartsPage::refresh();
}

void NewSamplesPage::predict(const PartsResults& results) {
  workspace_.jobs().compute(
      kPredicting,
      [results, samples = given_.samples](const Progress& progress) {
        const Prediction prediction = predictSamples(*results.matrix, *results.fit, samples, progress);
        return std::pair(prediction, predictionTable(*results.matrix, prediction));
      },
      [this, fit = results.fit](const std::pair<Prediction, Table>& made) {
        prediction_ = made.first;
        predicted_ = fit;
        table_->setTable(made.second);
        refresher_->request();
      });
}

}  // namespace asnmf
