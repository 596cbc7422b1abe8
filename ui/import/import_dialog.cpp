#include "ui/import/import_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "core/base/text.h"
#include "core/io/options/import_question.h"
#include "core/report/data/dataset_summary.h"
#include "ui/import/answer_bar.h"
#include "ui/import/import_form.h"
#include "ui/import/preview_pane.h"
#include "ui/import/remembered_imports.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"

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
  QStringList parts{formatCount(dataset.users.size(), "user"), formatCount(dataset.items.size(), "item"),
                    formatCount(dataset.pairs.entries(), "pair"),
                    formatCount(dataset.interactions(), "interaction")};
  QStringList steps = dataset.preprocessing;
  steps.removeIf([&](const QString& step) { return dataset.warnings.contains(step); });
  return (QStringList{parts.join(", ") + '.'} + steps + importNotes(dataset, asControl)).join(' ');
}

// The options that read this source, quoted for a shell.
QString asCommandLine(const DataSource& source) {
  QStringList flags;
  for (const ImportOption& option : importOptionList()) {
    for (const QString& value : option.get(source.import).split('\n', Qt::SkipEmptyParts))
      flags << asFlag({option.name, option.kind == ImportOption::Kind::Switch ? QString() : value});
  }
  if (!source.testPath.isEmpty()) flags << asFlag({"test", source.testPath});
  if (!source.validationPath.isEmpty()) flags << asFlag({"valid", source.validationPath});
  return flags.join(' ');
}

}  // namespace

ImportDialog::ImportDialog(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem)
    : QDialog(parent),
      jobs_(&jobs),
      purpose_(QString("import-%1").arg(reinterpret_cast<quintptr>(this))),
      form_(new ImportForm(source)),
      pane_(new PreviewPane),
      status_(wrappingLabel("status")),
      problemIcon_(warningIcon()),
      problem_(wrappingLabel("problem")),
      answers_(new AnswerBar),
      commandLine_(new QLineEdit) {
  setWindowTitle("Import " + QFileInfo(QDir::cleanPath(source.path)).fileName());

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

  QLayout* lastRow = inRow({new QLabel("Command line:"), {commandLine_, 1}, buttons});
  setLayout(inColumn({form_, {pane_, 1}, status_, inRow({problemIcon_, {problem_, 1}}), answers_, lastRow}));
  resize(1160, 650);

  constexpr int kDebounceMs = 150;
  debounce_.setSingleShot(true);
  debounce_.setInterval(kDebounceMs);
  connect(&debounce_, &QTimer::timeout, this, &ImportDialog::refresh);
  connect(form_, &ImportForm::edited, this, &ImportDialog::edited);
  connect(buttons->button(QDialogButtonBox::Reset), &QPushButton::clicked, form_, &ImportForm::reset);
  connect(answers_, &AnswerBar::chosen, form_, &ImportForm::apply);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  refresh();
  if (!problem.isEmpty()) showStatus("Reading…", {Question{problem}}, false);
}

DataSource ImportDialog::source() const {
  return form_->source();
}

void ImportDialog::done(int result) {
  debounce_.stop();
  if (jobs_) jobs_->stop(purpose_);
  QDialog::done(result);
}

void ImportDialog::edited() {
  debounce_.stop();
  if (jobs_) jobs_->stop(purpose_);
  pane_->showPairs(nullptr);
  if (!form_->invalidEntry().isEmpty()) return showStatus({}, {form_->invalidEntry()}, false);
  showStatus("Reading…", {}, true);
  debounce_.start();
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
        const DatasetPtr dataset = loadDataset(source, job.progress);
        job.deliver([dialog, dataset, counts = countsOf(*dataset)] {
          if (dialog) dialog->showDataset(dataset, counts);
        });
      },
      [dialog](const std::exception_ptr& failure) {
        if (dialog) dialog->showFailure(failure);
      });
}

void ImportDialog::showPreview(const ImportPreview& preview) {
  form_->showGuesses(preview);
  pane_->showPreview(preview);
}

void ImportDialog::showDataset(const DatasetPtr& dataset, const QString& counts) {
  pane_->showPairs(dataset);
  std::vector<Question> questions = openQuestions(*dataset);
  for (const QString& warning : dataset->warnings) questions.push_back({warning});
  showStatus(counts, questions, true);
}

void ImportDialog::showFailure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const ImportQuestion& question) {
    showStatus({}, {question.question()}, false);
  } catch (const std::exception&) {
    showStatus({}, {Question{messageOf(failure)}}, false);
  }
}

void ImportDialog::showStatus(const QString& text, const std::vector<Question>& questions, bool canOpen) {
  QStringList problems;
  for (const Question& question : questions) problems << question.text(asControl);
  status_->setText(text);
  status_->setVisible(!text.isEmpty());
  problem_->setText(problems.join('\n'));
  problem_->setVisible(!questions.empty());
  problemIcon_->setVisible(!questions.empty());
  answers_->offer(questions);
  form_->pointAt(questions);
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

void prepareImport(QWidget* parent, JobQueue& jobs, const QString& path, std::function<void(DataSource)> open,
                   const Filters& shared) {
  const QString purpose = "prepare-import";
  jobs.stop(purpose);
  if (path == kSamplePath) return open({path});
  const DataSource remembered = rememberedImport(path);
  const DataSource source = shared == Filters() ? remembered : shared.appliedTo(remembered);
  jobs.compute(
      purpose,
      [source, remembered](const Progress& progress) {
        // Choices remembered for a benchmark change its numbers, so they are shown.
        return (remembered == DataSource{source.path} && isBenchmark(source.path, progress)) ||
               previewImport(source, progress).isHopeless;
      },
      [window = QPointer(parent), &jobs, source, open = std::move(open)](bool nothingToAsk) {
        if (!window) return;
        if (nothingToAsk) return open(source);
        editImport(window, jobs, source, {}, open);
      });
}

}  // namespace asnmf
