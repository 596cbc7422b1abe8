#include "ui/import/import_dialog.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStyle>

#include "core/base/text.h"
#include "ui/export/dialogs.h"
#include "ui/import/import_form.h"
#include "ui/import/option_words.h"
#include "ui/import/preview_pane.h"
#include "ui/import/remembered_imports.h"
#include "ui/widgets/controls.h"

namespace asnmf {
namespace {

QLabel* wrappingLabel(const QString& name) {
  QLabel* label = plainLabel();
  label->setObjectName(name);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long word in a message must not widen the dialog.
  label->setMinimumWidth(200);
  return label;
}

QString countsOf(const Dataset& dataset) {
  const ImportSummary& summary = dataset.summary;
  QStringList parts{formatCount(dataset.users.size(), "user"), formatCount(dataset.items.size(), "item"),
                    formatCount(dataset.pairs.entries(), "pair"),
                    formatCount(dataset.interactions(), "interaction")};
  QStringList aside;
  if (summary.repeatsMerged > 0) aside << formatCount(summary.repeatsMerged, "repeat") + " merged";
  if (summary.rowsWithoutId > 0) aside << formatCount(summary.rowsWithoutId, "row") + " without an id";
  if (summary.rowsSkipped > 0) aside << formatCount(summary.rowsSkipped, "bad row") + " skipped";
  if (summary.testPairsInTraining > 0)
    aside << formatCount(summary.testPairsInTraining, "test pair") + " also in training";
  if (summary.pairsFiltered > 0) aside << formatCount(summary.pairsFiltered, "pair") + " below the minimum";
  const QString counts = parts.join(", ") + (aside.isEmpty() ? "." : "; " + aside.join(", ") + ".");
  return (QStringList{counts} + summary.notes).join(' ');
}

}  // namespace

ImportDialog::ImportDialog(QWidget* parent, JobQueue& jobs, const DataSource& source, QString problem)
    : QDialog(parent),
      jobs_(&jobs),
      purpose_(QString("import-%1").arg(reinterpret_cast<quintptr>(this))),
      firstProblem_(std::move(problem)),
      form_(new ImportForm(source)),
      pane_(new PreviewPane),
      status_(wrappingLabel("status")),
      problemIcon_(new QLabel),
      problem_(wrappingLabel("problem")),
      commandLine_(new QLineEdit) {
  setWindowTitle("Import " + QFileInfo(QDir::cleanPath(source.path)).fileName());
  problemIcon_->setPixmap(style()->standardIcon(QStyle::SP_MessageBoxWarning).pixmap(24));
  commandLine_->setObjectName("command-line");
  commandLine_->setReadOnly(true);
  commandLine_->setFrame(false);
  commandLine_->setPlaceholderText("No option is set");
  commandLine_->setAccessibleName("Command-line options");
  commandLine_->setToolTip("The same choices as options for the command line");
  auto* buttons =
      new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::Reset);
  open_ = buttons->button(QDialogButtonBox::Ok);
  open_->setToolTip("Open the data as shown, and remember these choices for this file");
  buttons->button(QDialogButtonBox::Cancel)->setToolTip("Close without opening the data");
  buttons->button(QDialogButtonBox::Reset)->setToolTip("Set every option back to its default");
  buttons->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);

  auto* problemRow = new QHBoxLayout;
  problemRow->addWidget(problemIcon_);
  problemRow->addWidget(problem_, 1);
  auto* lastRow = new QHBoxLayout;
  lastRow->addWidget(new QLabel("Command line:"));
  lastRow->addWidget(commandLine_, 1);
  lastRow->addWidget(buttons);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(form_);
  layout->addWidget(pane_, 1);
  layout->addWidget(status_);
  layout->addLayout(problemRow);
  layout->addLayout(lastRow);
  resize(1160, 650);

  pause_.setSingleShot(true);
  pause_.setInterval(150);
  connect(&pause_, &QTimer::timeout, this, &ImportDialog::refresh);
  connect(form_, &ImportForm::edited, this, &ImportDialog::edited);
  connect(buttons->button(QDialogButtonBox::Reset), &QPushButton::clicked, form_, &ImportForm::reset);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  refresh();
}

DataSource ImportDialog::source() const {
  return form_->source();
}

void ImportDialog::done(int result) {
  pause_.stop();
  if (jobs_) jobs_->stop(purpose_);
  QDialog::done(result);
}

void ImportDialog::edited() {
  firstProblem_.clear();
  pause_.stop();
  if (jobs_) jobs_->stop(purpose_);
  pane_->showPairs(nullptr);
  if (!form_->invalidEntry().isEmpty()) return showStatus({}, form_->invalidEntry(), false);
  showStatus("Reading…", {}, true);
  pause_.start();
}

void ImportDialog::refresh() {
  if (!jobs_) return;
  commandLine_->setText(asCommandLine(source()));
  showStatus("Reading…", {}, true);
  const QPointer<ImportDialog> dialog(this);
  jobs_->submit(
      purpose_,
      [dialog, source = source()](const JobQueue::Context& job) {
        const ImportPreview preview = previewImport(source, job.progress.silent());
        job.deliver([dialog, preview] {
          if (dialog) dialog->showPreview(preview);
        });
        if (!preview.problem.isEmpty()) return;
        const DatasetPtr dataset = loadDataset(source, job.progress);
        job.deliver([dialog, dataset, counts = countsOf(*dataset)] {
          if (dialog) dialog->showDataset(dataset, counts);
        });
      },
      [dialog](const std::exception_ptr& failure) {
        if (dialog) dialog->showStatus({}, messageOf(failure), false);
      });
}

void ImportDialog::showPreview(const ImportPreview& preview) {
  form_->showGuesses(preview);
  pane_->showPreview(preview);
  if (!preview.problem.isEmpty()) showStatus({}, preview.problem, false);
}

void ImportDialog::showDataset(const DatasetPtr& dataset, const QString& counts) {
  pane_->showPairs(dataset);
  showStatus(counts, openQuestions(*dataset).join('\n'), true);
}

void ImportDialog::showStatus(const QString& text, const QString& problem, bool canOpen) {
  const QString& shown = problem.isEmpty() ? firstProblem_ : problem;
  status_->setText(inDialogWords(text));
  status_->setVisible(!text.isEmpty());
  problem_->setText(inDialogWords(shown));
  problem_->setVisible(!shown.isEmpty());
  problemIcon_->setVisible(!shown.isEmpty());
  form_->pointAt(optionsNamedIn(shown));
  open_->setEnabled(canOpen);
}

void editImport(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem,
                std::function<void(DataSource)> open) {
  if (source.path == kSamplePath)
    return showError(parent, "The sample is no file, so it has no import options.");
  auto* dialog = new ImportDialog(parent, jobs, source, problem);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, dialog, [dialog, open = std::move(open)] {
    rememberImport(dialog->source());
    open(dialog->source());
  });
  dialog->open();
}

void prepareImport(QWidget* parent, JobQueue& jobs, const QString& path,
                   std::function<void(DataSource)> open) {
  const QString purpose = "prepare-import";
  jobs.stop(purpose);
  if (path == kSamplePath) return open({path});
  const DataSource source = rememberedImport(path);
  jobs.compute(
      purpose,
      [source](const Progress& progress) {
        // Choices remembered for a benchmark change its numbers, so they are shown.
        return (source == DataSource{source.path} && isBenchmark(source.path, progress)) ||
               previewImport(source, progress).isHopeless;
      },
      [window = QPointer(parent), &jobs, source, open = std::move(open)](bool nothingToAsk) {
        if (!window) return;
        if (nothingToAsk) return open(source);
        editImport(window, jobs, source, {}, open);
      });
}

}  // namespace asnmf
