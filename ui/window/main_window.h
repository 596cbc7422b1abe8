#pragma once

#include <QMainWindow>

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
  void restoreLayout();
  void saveLayout() const;
  void refresh();

  Workspace workspace_;
  FileActions* files_;
  QStackedWidget* pages_;
  QTabWidget* tabs_;
  bool mayClose_ = false;
};

}  // namespace asnmf
