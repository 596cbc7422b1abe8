#include "ui/import/import_dialog.h"

#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/formats/image_files.h"
#include "core/io/options/import_question.h"
#include "core/report/data/dataset_summary.h"
#include "ui/import/answer_bar.h"
#include "ui/import/import_form.h"
#include "ui/import/preview_pane.h"
#include "ui/import/remembered_imports.h"
#include "ui/tables/table_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/fold.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

QLabel* selectable(QLabel* label, const QString& name) {
  label->setObjectName(name);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  // A long word in a message must not widen the dialog.
  label->setMinimumWidth(200);
  return label;
}

Table cornerOf(const DataMatrix& matrix) {
  constexpr Index kShown = 30;
  Table table{
      .name = "matrix", .title = "The first samples and features, as they are read", .columns = {"Sample"}};
  if (!matrix.labels.isEmpty()) table.columns << "Label";
  table.columns << matrix.features.mid(0, kShown);
  for (Index sample = 0; sample < std::min(kShown, matrix.sampleCount()); ++sample) {
    std::vector<TableCell>& row = table.rows.emplace_back(1, TableCell{matrix.samples[sample]});
    if (!matrix.labels.isEmpty()) row.push_back({matrix.labels[sample]});
    std::vector<float> cells = matrix.cellsOf(sample);
    cells.resize(std::min(kShown, matrix.featureCount()));
    for (const float cell : cells)
      row.push_back(std::isnan(cell) ? TableCell() : TableCell{QString::number(cell), cell});
  }
  return table;
}

// The first step in reading a matrix gives its size.
QString countsOf(const Dataset& dataset) {
  if (dataset.matrix) return dataset.preprocessing.front().chopped(1);
  const std::int64_t interactions = dataset.interactions();
  const std::int64_t pairs = dataset.pairs.entries();
  return joinWithAnd({formatCount(dataset.users.size(), "user"), formatCount(dataset.items.size(), "item"),
                      formatCount(interactions, "interaction")}) +
         (pairs == interactions ? QString() : " among " + formatCount(pairs, "pair"));
}

QString stepsOf(const Dataset& dataset) {
  QStringList steps = dataset.preprocessing;
  steps.removeIf([&](const QString& step) { return dataset.warnings.contains(step); });
  return (dataset.matrix ? steps.mid(1) : steps + importNotes(dataset, asControl)).join(' ');
}

// The options that read this source.
QStringList optionsOf(const DataSource& source, const OptionWording& wording) {
  QStringList words;
  for (const ImportOption& option : source.isMatrix ? matrixOptionList() : importOptionList()) {
    for (const QString& value : option.get(source.import).split('\n', Qt::SkipEmptyParts))
      words << wording({option.name, option.kind == ImportOption::Kind::Switch ? QString() : value});
  }
  if (!source.testPath.isEmpty()) words << wording({"test", source.testPath});
  if (!source.validationPath.isEmpty()) words << wording({"valid", source.validationPath});
  return words;
}

}  // namespace

ImportDialog::ImportDialog(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem)
    : QDialog(parent),
      jobs_(&jobs),
      purpose_(QString("import-%1").arg(reinterpret_cast<quintptr>(this))),
      form_(new ImportForm(source)),
      pane_(new PreviewPane),
      matrix_(new TableView),
      headline_(answerLabel("status")),
      details_(selectable(noteLabel(), "details")),
      warningIcon_(warningIcon()),
      warnings_(selectable(plainLabel(), "warnings")),
      question_(selectable(headingLabel({}), "question")),
      cause_(selectable(plainLabel(), "problem")),
      answers_(new AnswerBar),
      next_(linkButton("&Next question", "Leave this question open",
                       [this] {
                         std::vector<Question>& all = status_.questions;
                         std::rotate(all.begin(), all.begin() + 1, all.end());
                         showStatus(status_);
                       })),
      commandLine_(described(new QLineEdit, "Command-line options",
                             "The same choices as options for the command line")),
      fold_(new Fold("All options", createOptions())) {
  setWindowTitle("Import " + QFileInfo(QDir::cleanPath(source.path)).fileName());
  QDialogButtonBox* buttons = okAndCancel(this);
  open_ = described(buttons->button(QDialogButtonBox::Ok), "Open",
                    "Open the data as shown, and remember these choices for this file");
  open_->setText("&Open");
  buttons->button(QDialogButtonBox::Cancel)->setToolTip("Close without opening the data");
  reset_ =
      described(buttons->addButton(QDialogButtonBox::Reset), "Reset", "Set every option back to its default");
  QPushButton* otherTask =
      linkButton(source.isMatrix ? "Read as ratings…" : "Read as a matrix, for Parts…",
                 "Ratings are for comparing recommenders. Parts takes any table of samples and features.",
                 [this] { done(kOtherTask); });
  for (QAbstractButton* button : buttons->buttons()) static_cast<QPushButton*>(button)->setAutoDefault(false);
  setLayout(
      inColumn({createCard(), {pane_, 1}, {matrix_, 1}, fold_, inRow({otherTask, {buttons, 1}}, kPad)}));
  matrix_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
  (source.isMatrix ? static_cast<QWidget*>(pane_) : matrix_)->hide();
  fold_->setOpen(source.isMatrix);
  open_->setDefault(true);
  resize(1180, 660);

  constexpr int kDebounceMs = 150;
  debounce_.setSingleShot(true);
  debounce_.setInterval(kDebounceMs);
  connect(&debounce_, &QTimer::timeout, this, &ImportDialog::refresh);
  connect(form_, &ImportForm::edited, this, &ImportDialog::edited);
  connect(reset_, &QPushButton::clicked, form_, &ImportForm::reset);
  connect(answers_, &AnswerBar::chosen, this, &ImportDialog::answer);
  connect(pane_, &PreviewPane::useChosen, form_, &ImportForm::setUse);
  showStatus({.headline = {}, .questions = {Question{problem}}});
  refresh();
  headline_->setFocus();
}

QWidget* ImportDialog::createCard() {
  return cardOf(inColumn({headline_, details_, inRow({warningIcon_, {warnings_, 1}}),
                          inRow({{question_, 1}, next_}), cause_, answers_},
                         kGap));
}

QWidget* ImportDialog::createOptions() {
  commandLine_->setObjectName("command-line");
  commandLine_->setReadOnly(true);
  commandLine_->setPlaceholderText("No option is set");
  auto* area = new QScrollArea;
  area->setWidget(paneOf(inColumn({form_, inRow({labelFor("Command line", commandLine_), commandLine_})})));
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

DataSource ImportDialog::source() const {
  return form_->source();
}

void ImportDialog::done(int result) {
  debounce_.stop();
  if (jobs_) jobs_->stop(purpose_);
  QDialog::done(result);
}

void ImportDialog::answer(const Answer& chosen) {
  if (chosen.isComplete()) return form_->apply(chosen);
  fold_->setOpen(true);
  form_->focusOn(chosen.options.front().name);
}

void ImportDialog::edited() {
  debounce_.stop();
  if (jobs_) jobs_->stop(purpose_);
  pane_->showPairs(nullptr);
  matrix_->setTable({});
  if (!form_->invalidEntry().isEmpty()) return showQuestion({form_->invalidEntry().text(asControl)});
  showReading();
  debounce_.start();
}

void ImportDialog::refresh() {
  if (!jobs_) return;
  showReading();
  const QPointer<ImportDialog> dialog(this);
  jobs_->submit(
      purpose_,
      [dialog, source = source()](const JobQueue::Context& job) {
        ImportPreview preview = previewImport(source, job.progress.silent());
        if (source.isMatrix) preview.settled = {};  // Its guesses are those for ratings.
        job.deliver([dialog, preview] {
          if (!dialog) return;
          dialog->form_->showGuesses(preview);
          dialog->pane_->showPreview(preview);
        });
        const DatasetPtr dataset = loadData(source, job.progress);
        const Status status{countsOf(*dataset), stepsOf(*dataset), dataset->warnings, openQuestions(*dataset),
                            true};
        job.deliver([dialog, dataset, status] {
          if (!dialog) return;
          dataset->matrix ? dialog->matrix_->setTable(cornerOf(*dataset->matrix))
                          : dialog->pane_->showPairs(dataset);
          dialog->showOptions(dataset->summary.format.section(';', 0, 0));
          dialog->showStatus(status);
        });
      },
      [dialog](const std::exception_ptr& failure) {
        if (dialog) dialog->showFailure(failure);
      });
}

void ImportDialog::showOptions(const QString& format) {
  const QStringList set = optionsOf(source(), controlAndValue);
  QStringList state = set.isEmpty() ? QStringList{"All automatic"} : set;
  if (!format.isEmpty()) state << format;
  fold_->setState(state.join(" · "));
  commandLine_->setText(optionsOf(source(), asFlag).join(' '));
  reset_->setVisible(!set.isEmpty());
}

// The rest of the card stays, so that the table holds still.
void ImportDialog::showReading() {
  showOptions();
  headline_->setText("Reading…");
  // Its focus would otherwise pass to the next control, which a second key would press.
  if (answers_->isAncestorOf(focusWidget())) headline_->setFocus();
  answers_->setEnabled(false);
  next_->setEnabled(false);
  open_->setEnabled(true);
}

void ImportDialog::showQuestion(const Question& question) {
  const QString headline = headlineOf(question);
  showStatus({.headline = headline.isEmpty() ? "The file cannot be read this way" : headline,
              .questions = {question}});
}

void ImportDialog::showFailure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const ImportQuestion& asked) {
    showQuestion(asked.question());
  } catch (const std::exception&) {
    showQuestion({messageOf(failure)});
  }
}

void ImportDialog::showStatus(Status status) {
  status_ = std::move(status);
  const Question asked = status_.questions.empty() ? Question() : status_.questions.front();
  const Question part = firstPartOf(asked);
  headline_->setText(status_.headline);
  for (const auto& [label, text] : {std::pair(details_, status_.details),
                                    {warnings_, status_.warnings.join('\n')},
                                    {question_, status_.canOpen ? headlineOf(asked) : QString()},
                                    {cause_, part.cause}}) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
  }
  warningIcon_->setVisible(!status_.warnings.isEmpty());
  next_->setVisible(status_.questions.size() > 1);
  next_->setEnabled(true);
  answers_->offer(part);
  answers_->setEnabled(true);
  open_->setEnabled(status_.canOpen);
  if (focusWidget() == headline_) (status_.canOpen ? static_cast<QWidget*>(open_) : answers_)->setFocus();
}

void editImport(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem,
                std::function<void(DataSource)> open) {
  if (isSample(source.path)) return showError(parent, "The sample is no file, so it has no import options.");
  auto* dialog = new ImportDialog(parent, jobs, source, problem);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(
      dialog, &QDialog::finished, dialog, [parent, &jobs, dialog, open = std::move(open)](int result) {
        if (result == ImportDialog::kOtherTask)
          editImport(parent, jobs, rememberedImport(dialog->source().path, !dialog->source().isMatrix), {},
                     open);
        if (result != QDialog::Accepted) return;
        rememberImport(dialog->source());
        open(dialog->source());
      });
  dialog->open();
}

void prepareImport(QWidget* parent, JobQueue& jobs, const QString& path, std::function<void(DataSource)> open,
                   const Filters& shared) {
  const QString purpose = "prepare-import";
  jobs.stop(purpose);
  if (isSample(path)) return open({.path = path, .isMatrix = path == kImageSamplePath});
  DataSource remembered = rememberedImport(path);
  if (holdsImages(path)) {
    remembered.isMatrix = true;
    return open(remembered);
  }
  if (remembered.isMatrix) return editImport(parent, jobs, remembered, {}, std::move(open));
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
