#include "ui/window/file_actions.h"

#include <QAbstractButton>
#include <QApplication>
#include <QDir>
#include <QMessageBox>
#include <QTimer>

#include "core/base/file_stem.h"
#include "core/base/files.h"
#include "core/io/formats/image_files.h"
#include "core/io/options/import_question.h"
#include "core/report/study/study_report.h"
#include "core/running/split_files.h"
#include "core/stability/item_holdout.h"
#include "core/study_file/study_file.h"
#include "ui/charts/font_families.h"
#include "ui/import/download_dialog.h"
#include "ui/import/import_dialog.h"
#include "ui/import/remembered_imports.h"
#include "ui/report/report_pdf.h"
#include "ui/report/study_folder.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/workspace/load_data.h"
#include "ui/workspace/user_scores.h"

namespace asnmf {

using Opening = Workspace::Opening;

FileActions::FileActions(Workspace& workspace, QWidget* window)
    : QObject(window), workspace_(workspace), window_(window) {
  connect(&workspace, &Workspace::openFailed, this, &FileActions::explainFailure);
  connect(&workspace, &Workspace::dataOpened, this, [](const DataSource& source) {
    if (!isSample(source.path)) rememberFile(source.path);
  });
}

void FileActions::open(const QString& path, bool asMatrix) {
  if (isImageName(path))
    return showError(window_,
                     "Parts are found in many images. Drop their folder or archive on the window, and then "
                     "this one as a new sample.");
  // An unsaved look at the sample comes back in seconds, so leaving it needs no question.
  const Study& study = workspace_.study();
  const DataSource sample{.path = study.findsParts() ? kImageSamplePath : kSamplePath,
                          .isMatrix = study.findsParts()};
  const bool onlyTheSample = study.data.size() == 1 && study.data.front() == sample &&
                             workspace_.studyPath().isEmpty() && !study.tune && study.outside.empty() &&
                             study.commands.empty() && study.variants.empty() && study.sweeps.empty() &&
                             (study.findsParts() || holdsOnlyCertificates(workspace_.results().store));
  if (onlyTheSample && !workspace_.jobs().isWriting()) {
    openNow(path, asMatrix);
  } else {
    confirmDiscard([this, path, asMatrix] { openNow(path, asMatrix); });
  }
}

void FileActions::openNow(const QString& path, bool asMatrix) {
  ++attempts_;
  revisionGivenUp_ = workspace_.revision();
  if (isStudyPath(path)) {
    guarded(window_, [&] {
      workspace_.openStudy(path);
      rememberFile(workspace_.studyPath());
    });
  } else if (asMatrix && !holdsImages(path)) {
    editImport(window_, workspace_.jobs(), rememberedImport(path, true), {},
               [this](const DataSource& source) { load(source, Opening::Alone); });
  } else {
    import(path, Opening::Alone);
  }
}

void FileActions::import(const QString& path, Opening opening) {
  prepareImport(
      window_, workspace_.jobs(), path, [this, opening](const DataSource& source) { load(source, opening); },
      opening == Opening::Added ? Filters::of(workspace_.source()) : Filters());
}

void FileActions::load(const DataSource& source, Opening opening) {
  // A matrix and ratings never share a study, and the user has yet to give up this one.
  if (opening != Opening::Alone && source.isMatrix != workspace_.study().findsParts()) {
    opening = Opening::Alone;
    revisionGivenUp_ = -1;
  }
  if (opening != Opening::Alone) return workspace_.openData(source, opening);
  workspace_.openData(source, opening, [this, attempt = attempts_](const std::function<void()>& replace) {
    replaceWhenFree(attempt, replace);
  });
}

void FileActions::replaceWhenFree(int attempt, const std::function<void()>& replace) {
  constexpr int kRetryMs = 100;
  if (attempt != attempts_) return;
  // An open dialog may be about to export or edit the present study.
  if (workspace_.jobs().isWriting() || QApplication::activeModalWidget() != nullptr) {
    QTimer::singleShot(kRetryMs, this, [this, attempt, replace] { replaceWhenFree(attempt, replace); });
  } else if (workspace_.revision() != revisionGivenUp_) {
    confirmDiscard(replace);
  } else {
    replace();
  }
}

void FileActions::explainFailure(const DataSource& source, Opening opening,
                                 const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const ImportQuestion&) {
    editImport(window_, workspace_.jobs(), source, messageOf(failure),
               [this, opening](const DataSource& answered) { load(answered, opening); });
  } catch (const std::exception&) {
    showError(window_, messageOf(failure));
  }
}

void FileActions::chooseAndOpen() {
  choosePath(window_, "Open ratings or a study", Pick::File, [this](const QString& path) { open(path); });
}

void FileActions::chooseFolderAndOpen() {
  choosePath(window_, "Open a folder of data", Pick::Folder, [this](const QString& path) { open(path); });
}

void FileActions::chooseMatrixAndOpen() {
  choosePath(window_, "Open a table, a Matrix Market file or an archive of images", Pick::File,
             [this](const QString& path) { open(path, true); });
}

void FileActions::getBenchmark() {
  showDownloadDialog(window_, workspace_.jobs(), [this](const QString& folder) { open(folder); });
}

void FileActions::addDataset(Pick pick) {
  choosePath(window_, "Add a dataset to this study", pick,
             [this](const QString& path) { import(path, Opening::Added); });
}

void FileActions::locateData() {
  const DataSource old = workspace_.source();
  const QString name = QFileInfo(old.path).fileName();
  choosePath(
      window_, QString("Locate %1, or a file inside it").arg(name), Pick::File,
      [this, old](const QString& path) { workspace_.openData(relocated(old, path), Opening::Reimported); });
}

void FileActions::editImportOptions() {
  editImport(window_, workspace_.jobs(), workspace_.source(), {},
             [this](const DataSource& source) { load(source, Opening::Reimported); });
}

void FileActions::save(const std::function<void()>& then) {
  if (workspace_.studyPath().isEmpty()) {
    saveAs(then);
    return;
  }
  guarded(window_, [&] { saveUnlessChanged(workspace_.studyPath(), then); });
}

void FileActions::saveUnlessChanged(const QString& path, const std::function<void()>& then) {
  const auto write = [this, path, then] {
    workspace_.saveStudy(path);
    rememberFile(workspace_.studyPath());
    announce(window_, "Saved " + path);
    if (then) then();
  };
  if (!workspace_.isChangedOnDisk(path)) return write();
  QMessageBox* question = messageBox(
      window_, QMessageBox::Warning, "The file has changed",
      path + " has changed since this window opened or saved it. Replacing it would lose those changes.",
      QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  question->button(QMessageBox::Save)->setText("Save &as…");
  question->button(QMessageBox::Discard)->setText("&Replace");
  const auto answered = [this, then, write](int answer) {
    if (answer == QMessageBox::Save) saveAs(then);
    if (answer == QMessageBox::Discard) guarded(window_, write);
  };
  connect(question, &QMessageBox::finished, this, answered, Qt::QueuedConnection);
  question->open();
}

void FileActions::saveAs(const std::function<void()>& then) {
  askSavePath(window_, "Save the study", suggestedName() + ".asnmf",
              [this, then](const QString& path) { saveUnlessChanged(path, then); });
}

void FileActions::confirmDiscard(const std::function<void()>& then) {
  if (workspace_.jobs().isWriting()) {
    showError(window_, "An export is still being written. Wait for it, or press Stop first.");
    return;
  }
  if (!workspace_.hasUnsavedResults()) {
    then();
    return;
  }
  QMessageBox* question =
      messageBox(window_, QMessageBox::Warning, "Unsaved results",
                 "This study has results or changes that are not saved.",
                 QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
  const auto answered = [this, then](int answer) {
    if (answer == QMessageBox::Save) save(then);
    if (answer == QMessageBox::Discard) then();
  };
  connect(question, &QMessageBox::finished, this, answered, Qt::QueuedConnection);
  question->open();
}

void FileActions::exportReport() {
  askSavePath(window_, "Write the report", suggestedName() + "-report.pdf", [this](const QString& path) {
    writeInBackground(path, [path, document = workspace_.document()](const Progress& progress) {
      progress.report("Writing the report");
      writeReport(studyReport(document), path);
    });
  });
}

void FileActions::exportEverything() {
  choosePath(window_, "Choose where to put the folder of results, figures and tables", Pick::Folder,
             [this](const QString& parent) {
               const QString folder = unusedPath(parent, suggestedName() + "-results");
               Document document = workspace_.document();
               fallBackToUsualFont(document.view.style);
               writeInBackground(
                   folder, [folder, document, datasets = workspace_.datasets(), ids = workspace_.csvText(),
                            &trainer = workspace_.trainer()](const Progress& progress) {
                     const Document whole = document.view.perUserFile
                                                ? withUserScores(document, datasets, {}, trainer, progress)
                                                : document;
                     StudyFolder(folder, StudyFolder::Part::Comparison, whole, OutputFolder::Lock::Exclusive,
                                 StudyFolder::kSorted)
                         .write(whole, datasets, ids, progress);
                   });
             });
}

void FileActions::exportSplits() {
  choosePath(window_, "Choose where to put the folder of splits", Pick::Folder,
             [this](const QString& parent) {
               const QString folder = unusedPath(parent, suggestedName() + "-splits");
               QStringList targets;
               for (const DatasetResults& results : workspace_.document().results)
                 targets << QDir(folder).filePath(fileStem(results.facts.name));
               if (targets.removeDuplicates() > 0)
                 throw Error("Two datasets would share a folder. Rename one under Table options.");
               if (targets.size() == 1) targets = {folder};
               const auto write = [targets, study = workspace_.study(), datasets = workspace_.datasets(),
                                   ids = workspace_.csvText(),
                                   &trainer = workspace_.trainer()](const Progress& progress) {
                 for (int index = 0; index < targets.size(); ++index)
                   writeSplitFiles(study, *datasets[index], trainer, targets[index], progress, ids);
               };
               writeInBackground(folder, write);
             });
}

void FileActions::writeInBackground(const QString& path, const std::function<void(const Progress&)>& write) {
  workspace_.jobs().submit(JobQueue::writing(path), [this, path, write](const JobQueue::Context& job) {
    write(job.progress);
    job.deliver([this, path] { announce(window_, "Wrote " + path); });
  });
}

QString FileActions::suggestedName() const {
  if (workspace_.study().data.size() == 1) return fileStem(workspace_.results().facts.name);
  return workspace_.studyPath().isEmpty() ? "study" : QFileInfo(workspace_.studyPath()).completeBaseName();
}

}  // namespace asnmf
