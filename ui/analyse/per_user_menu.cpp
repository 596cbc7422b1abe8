#include "ui/analyse/per_user_menu.h"

#include "core/base/files.h"
#include "core/report/analysis/analyses.h"
#include "core/report/common/compare_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/dialogs.h"
#include "ui/workspace/user_scores.h"

namespace asnmf {
namespace {

PerUserChoice shownScores(const Document& document) {
  PerUserChoice choice{document.shownGroup(), tableMeasures(document)};
  choice.measures.push_back(analysedMeasure(document));
  return choice;
}

void saveUserScores(Workspace& workspace, QWidget* window, bool everything) {
  const auto start = [&workspace, window, everything](const QString& path) {
    requireReplaceable(path);
    PerUserChoice choice = everything ? PerUserChoice() : shownScores(workspace.document());
    choice.ids = workspace.csvText();
    const auto write = [path, choice, document = workspace.document(), datasets = workspace.datasets(),
                        &trainer = workspace.trainer()](const Progress& progress) {
      const Document scored = withUserScores(document, datasets, choice, trainer, progress);
      progress.report("Writing per-user scores");
      writeFileAtomically(
          path, [&](QIODevice& file) { writeUserScores(scored, datasets, choice, file, progress); });
      return path;
    };
    workspace.jobs().compute(JobQueue::writing(path), write,
                             [window](const QString& written) { announce(window, "Wrote " + written); });
  };
  askSavePath(window, "Save per-user scores", "per-user.csv", {"CSV file (*.csv)"}, start);
}

}  // namespace

void fillPerUserMenu(QMenu& menu, Workspace& workspace, QWidget* window) {
  menu.addAction("Save the &shown metrics…", window,
                 [&workspace, window] { saveUserScores(workspace, window, false); })
      ->setToolTip("The main table's metrics and the analysed one, at the shown training rate and rank.");
  menu.addAction("Save &all metrics and rates…", window,
                 [&workspace, window] { saveUserScores(workspace, window, true); })
      ->setToolTip("This file can have millions of rows.");
  menu.addSeparator();
  QAction* include = menu.addAction("&Include in Export everything", window, [&workspace](bool wanted) {
    workspace.edit("changing what is exported", [&](Study&, View& view) { view.perUserFile = wanted; });
  });
  include->setCheckable(true);
  include->setChecked(workspace.view().perUserFile);
}

}  // namespace asnmf
