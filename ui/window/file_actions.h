#pragma once

#include <QWidget>

#include "ui/window/recent_files.h"
#include "ui/workspace/workspace.h"

namespace asnmf {

// What the File menu does: each function asks what it needs to, without blocking, and shows any error.
class FileActions : public QObject {
 public:
  FileActions(Workspace& workspace, QWidget* window);

  // Data or a study. Images are always read as a matrix.
  void open(const QString& path, bool asMatrix = false);
  void chooseAndOpen();
  void chooseFolderAndOpen();
  // For Parts.
  void chooseMatrixAndOpen();
  void getBenchmark();
  void addDataset(Pick pick);
  void locateData();
  void editImportOptions();

  // `then` runs only after a save that succeeded.
  void save(const std::function<void()>& then = {});
  void saveAs(const std::function<void()>& then = {});
  // Runs `then` at once if nothing is unsaved, else when the user has saved or chosen to discard. Refuses
  // while an export is being written.
  void confirmDiscard(const std::function<void()>& then);

  void exportReport();
  void exportEverything();
  void exportSplits();

 private:
  void saveUnlessChanged(const QString& path, const std::function<void()>& then);
  // Loads data while the window stays usable, so it may have to ask again before it replaces the study.
  void load(const DataSource& source, Workspace::Opening opening);
  void replaceWhenFree(int attempt, const std::function<void()>& replace);
  void openNow(const QString& path, bool asMatrix);
  void import(const QString& path, Workspace::Opening opening);
  void explainFailure(const DataSource& source, Workspace::Opening opening,
                      const std::exception_ptr& failure);
  // For the files and folders that are written.
  void writeInBackground(const QString& path, const std::function<void(const Progress&)>& write);
  QString suggestedName() const;

  Workspace& workspace_;
  QWidget* window_;
  int attempts_ = 0;         // At opening a file; only the latest counts.
  int revisionGivenUp_ = 0;  // Of the workspace, when the user agreed to leave it.
};

}  // namespace asnmf
