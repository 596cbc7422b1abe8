#include "ui/window/menus.h"

#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>

#include "core/base/version.h"
#include "ui/window/appearance.h"
#include "ui/window/export_button.h"
#include "ui/window/model_list.h"
#include "ui/window/recent_files.h"
#include "ui/window/settings_dialog.h"
#include "ui/workspace/load_data.h"

namespace asnmf {
namespace {

using Condition = std::function<bool()>;

void showNotice(QWidget* parent, const QString& title, const QString& richText) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, richText, QMessageBox::Close, parent);
  box->setTextFormat(Qt::RichText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

QString aboutText() {
  return QString(
             "<h3>asnmf %1</h3><p>Compares recommenders, and shows the stability of non-negative matrix "
             "factorisation.</p>"
             "<p>It implements Sun and Yang, “The Generalization of Non-Negative Matrix Factorization Based "
             "on Algorithmic Stability”, <i>Electronics</i> 12(5):1147, 2023, "
             "doi:10.3390/electronics12051147.</p>"
             "<p>Uses Qt %2. Qt Charts is licensed under GPL-3.0.</p>")
      .arg(programVersion(), qVersion());
}

class MenuBuilder {
 public:
  MenuBuilder(QMainWindow& window, Workspace& workspace, FileActions& files, QTabWidget& tabs)
      : window_(window),
        workspace_(workspace),
        files_(files),
        tabs_(tabs),
        hasStudy_([&workspace] { return !workspace.isEmpty(); }),
        hasData_([&workspace] { return workspace.dataset() && workspace.hasAllData(); }) {}

  void build() {
    buildFileMenu();
    buildEditMenu();
    buildStudyMenu();
    buildViewMenu();
    menu_ = window_.menuBar()->addMenu("&Help");
    add("&How to read this page", "F1", hasStudy_, [&tabs = tabs_] {
      for (auto* link : tabs.findChildren<QPushButton*>("how-to-read")) {
        if (link->isVisible()) return link->click();
      }
    });
    add("&About asnmf", {}, {}, [&window = window_] { showNotice(&window, "About asnmf", aboutText()); });
  }

 private:
  QAction* add(const QString& text, const QString& keys, const Condition& enabled,
               const std::function<void()>& act) {
    QAction* action = menu_->addAction(text, QKeySequence(keys), &window_, act);
    if (enabled) enableWhen(action, enabled);
    return action;
  }

  // In a study of parts, the entries that are only for recommenders.
  void hideInParts(const QList<QAction*>& actions) {
    QObject::connect(&workspace_, &Workspace::studyChanged, menu_, [&workspace = workspace_, actions] {
      for (QAction* action : actions) action->setVisible(!workspace.study().findsParts());
    });
  }

  void enableWhen(QAction* action, const Condition& enabled) {
    const auto follow = [action, enabled] { action->setEnabled(enabled()); };
    follow();
    QObject::connect(&workspace_, &Workspace::changed, action, follow);
    QObject::connect(&workspace_.jobs(), &JobQueue::runningChanged, action, follow);
  }

  void buildFileMenu() {
    FileActions* files = &files_;
    menu_ = window_.menuBar()->addMenu("&File");
    add("&Open…", "Ctrl+O", {}, [files] { files->chooseAndOpen(); });
    add("Open &folder…", "Ctrl+Shift+O", {}, [files] { files->chooseFolderAndOpen(); });
    add("Open a matrix for Par&ts…", "Ctrl+M", {}, [files] { files->chooseMatrixAndOpen(); });
    QMenu* recent = menu_->addMenu("Open &recent");
    QObject::connect(recent, &QMenu::aboutToShow, recent, [recent, files] {
      recent->clear();
      for (const QString& path : recentFiles())
        recent->addAction(recentFileText(path), files, [files, path] { files->open(path); });
      if (recent->isEmpty()) recent->addAction("No recent files")->setEnabled(false);
    });
    add("Open the sa&mple", {}, {}, [files, &workspace = workspace_] {
      files->open(workspace.study().findsParts() ? kImageSamplePath : kSamplePath);
    });
    QAction* benchmark = add("Get a &benchmark…", {}, {}, [files] { files->getBenchmark(); });
    add(
        "&Import options…", "Ctrl+I",
        [&workspace = workspace_] { return !workspace.isEmpty() && !isSample(workspace.source().path); },
        [files] { files->editImportOptions(); });
    menu_->addSeparator();
    add("&Save study", "Ctrl+S", hasStudy_, [files] { files->save(); });
    add("Save study &as…", "Ctrl+Shift+S", hasStudy_, [files] { files->saveAs(); });
    menu_->addSeparator();
    add("&Export…", "Ctrl+E", hasStudy_, [&workspace = workspace_, files, &tabs = tabs_] {
      showExportDialog(workspace, *files, tabs.currentWidget());
    });
    add("Export re&port…", "Ctrl+R", hasStudy_, [files] { files->exportReport(); });
    add("Export e&verything…", {}, hasStudy_, [files] { files->exportEverything(); });
    QAction* splits = add("Export sp&lits…", {}, hasData_, [files] { files->exportSplits(); });
    QAction* exact = menu_->addAction("E&xact ids in CSV files");
    exact->setCheckable(true);
    exact->setStatusTip(
        "Splits, lists, factors and parts keep ids such as +44 or =x as they are, for a program. A "
        "spreadsheet may "
        "run them.");
    QObject::connect(exact, &QAction::toggled, exact, [&workspace = workspace_](bool on) {
      workspace.setCsvText(on ? CsvText::Exact : CsvText::Guarded);
    });
    hideInParts({benchmark, splits});
    menu_->addSeparator();
    add("&Quit", "Ctrl+Q", {}, [&window = window_] { window.close(); });
  }

  void buildEditMenu() {
    QAction* undo = workspace_.history().createUndoAction(&window_, "&Undo");
    QAction* redo = workspace_.history().createRedoAction(&window_, "&Redo");
    undo->setShortcut(QKeySequence("Ctrl+Z"));
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    window_.menuBar()->addMenu("&Edit")->addActions({undo, redo});
  }

  void buildStudyMenu() {
    Workspace* workspace = &workspace_;
    QMainWindow* window = &window_;
    menu_ = window_.menuBar()->addMenu("S&tudy");
    add("&Settings…", "Ctrl+,", hasData_, [=] { (new SettingsDialog(*workspace, window))->open(); });
    const QAction* resume = add(
        "&Resume training", "F5", [=] { return workspace->dataset() && !workspace->isTraining(); },
        [=] { workspace->train(); });
    menu_->addSeparator();
    add("&Add a dataset…", {}, hasData_, [&files = files_] { files.addDataset(Pick::File); });
    add("Add a dataset's fo&lder…", {}, hasData_, [&files = files_] { files.addDataset(Pick::Folder); });
    add(
        "Remove this &dataset", {}, [=] { return workspace->study().data.size() > 1; },
        [=] { workspace->removeDataset(); });
    menu_->addSeparator();
    QMenu* models = menu_->addMenu("Add a &model");
    enableWhen(models->menuAction(), hasData_);
    QObject::connect(models, &QMenu::aboutToShow, models, [=] {
      qDeleteAll(models->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
      models->clear();
      offerModels(*models, *workspace, window);
    });
    QList<QAction*> others = menu_->actions();
    others.removeOne(resume);
    hideInParts(others);
    // Only a study of asnmf 1.0 has another rule.
    QAction* misses = add("Count &untrained items as misses", {}, {}, [=] {
      workspace->editStudy([](Study& study) { study.coldItems = ColdItems::Missed; });
    });
    const auto offerMisses = [=] {
      misses->setVisible(workspace->hasAllData() && workspace->study().coldItems != ColdItems::Missed);
    };
    offerMisses();
    QObject::connect(workspace, &Workspace::changed, misses, offerMisses);
  }

  void buildViewMenu() {
    menu_ = window_.menuBar()->addMenu("&View");
    for (int tab = 0; tab < tabs_.count(); ++tab) {
      QAction* action = add(tabs_.tabText(tab), QString("Ctrl+%1").arg(tab + 1), hasStudy_,
                            [&tabs = tabs_, tab] { tabs.setCurrentIndex(tab); });
      // The window, which was connected first, has changed its tabs by then.
      QObject::connect(&workspace_, &Workspace::changed, action, [&tabs = tabs_, tab, action] {
        action->setText(tabs.tabText(tab));
        action->setVisible(tab < tabs.count());
      });
    }
    menu_->addSeparator();
    addAppearanceChoices(*menu_);
    menu_->addSeparator();
    add("&Full screen", "F11", {},
        [&window = window_] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
  }

  QMainWindow& window_;
  Workspace& workspace_;
  FileActions& files_;
  QTabWidget& tabs_;
  const Condition hasStudy_;
  const Condition hasData_;
  QMenu* menu_ = nullptr;
};

}  // namespace

void buildMenus(QMainWindow& window, Workspace& workspace, FileActions& files, QTabWidget& tabs) {
  MenuBuilder(window, workspace, files, tabs).build();
}

}  // namespace asnmf
