#pragma once

#include <QMainWindow>

#include "ui/widgets/input_rules.h"
#include "ui/window/appearance.h"
#include "ui/window/recovery.h"
#include "ui/workspace/workspace.h"

class QSplitter;
class QStackedWidget;
class QTabWidget;

namespace asnmf {

class FileActions;

class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  // Offers to recover what a killed window has left, and else opens `path`, if there is one.
  void start(const QString& path);
  // Data or a study.
  void open(const QString& path);
  Workspace& workspace() { return workspace_; }

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  QWidget* buildWorkbench();
  void keepExportChoicesInStudy();
  void makeEachDragOneStep();
  void restoreLayout();
  void saveLayout() const;
  void refresh();

  Appearance appearance_;
  InputRules inputRules_;
  Workspace workspace_;
  Recovery recovery_{workspace_, *this};
  FileActions* files_;
  QStackedWidget* pages_;
  QTabWidget* tabs_;
  bool mayClose_ = false;
};

}  // namespace asnmf
