#include "ui/window/outside_models.h"

#include <QDir>
#include <QInputDialog>
#include <QMessageBox>

#include "core/base/text.h"
#include "core/running/outside_scores.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/window/model_edits.h"
#include "ui/window/outside_dialog.h"

namespace asnmf {
namespace {

struct CheckedScores {
  std::vector<OutsideScores> files;
  QString summary;
};

CheckedScores checkScores(const OutsideRequest& request, const Document& document,
                          const std::vector<DatasetPtr>& datasets, Trainer& trainer,
                          const Progress& progress) {
  Study study = document.study;
  study.outside =
      findOutsideModel(document, request.name, request.pattern, request.topLists, request.dataset);
  const QString name = study.outside.front().name;
  if (std::ranges::count(document.study.outside, name, &OutsideScores::name) == 0)
    document.study.requireFreeName(name);
  QStringList protocols;
  QStringList names;
  for (int done = 0; const OutsideScores& scores : study.outside) {
    progress.report("Checking " + QFileInfo(scores.path).fileName(), done++, std::ssize(study.outside));
    const Dataset& dataset = *datasets[scores.dataset];
    const auto split = trainer.split(
        dataset, study.splitSpec(scores.split.rate, static_cast<int>(scores.split.seed)), progress.silent());
    for (const auto& [measure, score] : evaluateOutside(scores, dataset, *split, study.ks, progress.silent()))
      protocols << labelOf(measure.protocol);
    names << document.results[scores.dataset].facts.name;
  }
  protocols.removeDuplicates();
  names.removeDuplicates();
  return {study.outside, QString("Added %1 from %2 for %3. Protocols: %4.")
                             .arg(name, formatCount(std::ssize(study.outside), "file"), joinWithAnd(names),
                                  joinWithAnd(protocols))};
}

QStringList replacedFiles(const Study& study, const std::vector<OutsideScores>& added) {
  QStringList replaced;
  for (const OutsideScores& scores : added) {
    for (const OutsideScores& old : study.outside) {
      if (!old.isReplacedBy(scores) || old.path == scores.path) continue;
      replaced
          << QString("%1 for %2").arg(QFileInfo(old.path).fileName(), SplitName::of(scores.split, {}).stem());
    }
  }
  return replaced;
}

void confirmReplacingScores(QWidget* parent, const QString& name, const QStringList& replaced,
                            const std::function<void(bool)>& answered) {
  QMessageBox* question =
      messageBox(parent, QMessageBox::Question, "Replace scores",
                 QString("%1 already has %2. Replace that?").arg(name, joinWithAnd(replaced)),
                 QMessageBox::Yes | QMessageBox::No, QMessageBox::No);
  QObject::connect(question, &QMessageBox::finished, parent,
                   [answered](int answer) { answered(answer == QMessageBox::Yes); });
  question->open();
}

bool hasFileOfASplit(const QDir& folder) {
  return std::ranges::any_of(folder.entryList(QDir::Files), [](const QString& name) {
    const SplitName named = SplitName::inFile(name);
    return named.rate || named.seed;
  });
}

}  // namespace

void addOutsideModel(Workspace& workspace, QWidget* parent, const OutsideRequest& request,
                     const OnSentence& report, const OnSentence& refuse) {
  if (!workspace.hasAllData()) return refuse("Scores can be added only while the study's data are loaded.");
  const auto add = [&workspace, report, refuse,
                    datasets = workspace.datasets()](const CheckedScores& checked) {
    try {
      if (workspace.datasets() != datasets)
        throw Error("The data changed while the scores were being checked.");
      workspace.addOutsideScores(checked.files);
      report(checked.summary);
    } catch (const Error& error) {
      refuse(error.message());
    }
  };
  workspace.jobs().compute(
      kCheckingScores,
      [request, document = workspace.document(), datasets = workspace.datasets(),
       &trainer = workspace.trainer()](const Progress& progress) {
        return checkScores(request, document, datasets, trainer, progress);
      },
      [&workspace, parent, add, report](const CheckedScores& checked) {
        const QStringList replaced = replacedFiles(workspace.study(), checked.files);
        if (replaced.isEmpty()) return add(checked);
        confirmReplacingScores(parent, checked.files.front().name, replaced,
                               [=](bool agreed) { agreed ? add(checked) : report("Nothing was added."); });
      },
      [refuse](const std::exception_ptr& failure) { refuse(messageOf(failure)); });
}

bool looksLikeScoreFolder(const QString& path) {
  if (!QFileInfo(path).isDir()) return false;
  const QDir folder(path);
  return hasFileOfASplit(folder) ||
         std::ranges::any_of(folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot),
                             [&](const QString& name) { return hasFileOfASplit(folder.filePath(name)); });
}

void addOutsideFolder(Workspace& workspace, QWidget* window, const QString& folder) {
  // With several datasets, a folder that names none must not be taken for the shown one's.
  const OutsideRequest request{
      .pattern = folder, .dataset = workspace.study().data.size() == 1 ? std::optional(0) : std::nullopt};
  addOutsideModel(
      workspace, window, request, [window](const QString& sentence) { announce(window, sentence); },
      [&workspace, window, request](const QString& problem) {
        (new OutsideDialog(workspace, window, request, problem))->open();
      });
}

void askToRenameOutsideModel(Workspace& workspace, QWidget* window, const QString& name) {
  auto* dialog = new QInputDialog(window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Rename your model");
  dialog->setLabelText("&Name");
  dialog->setTextValue(name);
  const auto rename = [&workspace, window, name](const QString& typed) {
    guarded(window, [&] {
      workspace.edit("renaming " + name,
                     [&](Study& study, View& view) { renameModel(study, view, name, typed.simplified()); });
    });
  };
  QObject::connect(dialog, &QInputDialog::textValueSelected, window, rename, Qt::QueuedConnection);
  dialog->open();
}

}  // namespace asnmf
