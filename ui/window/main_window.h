#pragma once

#include <QMainWindow>

#include "ui/widgets/input_rules.h"
#include "ui/window/appearance.h"
#include "ui/window/recovery.h"
#include "ui/workspace/workspace.h"

class QStackedWidget;
class QTabWidget;

namespace asnmf {

class FileActions;
class NewSamplesPage;
class SliderPanel;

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
  // What the window shows for one kind of study.
  struct Bench {
    QWidget* controls = nullptr;
    QList<std::pair<QWidget*, QString>> tabs = {};
  };

  QWidget* buildWorkbench();
  Bench buildRecommenders();
  Bench buildParts();
  void followSliders(SliderPanel* sliders, const QWidget* pageWithLine);
  void showBench();
  void keepExportChoicesInStudy();
  void restoreLayout();
  void refresh();

  Appearance appearance_;
  InputRules inputRules_;
  Workspace workspace_;
  Recovery recovery_{workspace_, *this};
  FileActions* files_;
  QStackedWidget* pages_;
  QTabWidget* tabs_;
  Bench recommenders_;
  Bench parts_;
  QWidget* accuracy_ = nullptr;
  NewSamplesPage* newSamples_ = nullptr;
  bool mayClose_ = false;
};

}  // namespace asnmf
