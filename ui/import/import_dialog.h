#pragma once

#include <QDialog>
#include <QPointer>
#include <QTimer>

#include <functional>

#include "core/io/sources/import_preview.h"
#include "ui/workspace/filters.h"
#include "ui/workspace/job_queue.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace asnmf {

class AnswerBar;
class ImportForm;
class PreviewPane;

// Calls `open` once the user has seen how the file is read. There is nothing to see of the sample, of a
// benchmark, or of a file that no option can make readable, whose opening then fails. Returns at once.
// The file starts with the `shared` filters, if any is set.
void prepareImport(QWidget* parent, JobQueue& jobs, const QString& path, std::function<void(DataSource)> open,
                   const Filters& shared = {});

// Shows the dialog with these options and, until it has read the file itself, this problem. Returns at once.
void editImport(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem,
                std::function<void(DataSource)> open);

// Every import option beside a live preview of what it does.
class ImportDialog : public QDialog {
  Q_OBJECT

 public:
  ImportDialog(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem);

  DataSource source() const;
  void done(int result) override;

 private:
  void edited();
  void refresh();
  void showPreview(const ImportPreview& preview);
  void showDataset(const DatasetPtr& dataset, const QString& counts);
  void showFailure(const std::exception_ptr& failure);
  void showStatus(const QString& text, const std::vector<Question>& questions, bool canOpen);

  QPointer<JobQueue> jobs_;
  QString purpose_;
  QTimer debounce_;
  ImportForm* form_;
  PreviewPane* pane_;
  QLabel* status_;
  QLabel* problemIcon_;
  QLabel* problem_;
  AnswerBar* answers_;
  QLineEdit* commandLine_;
  QPushButton* open_;
};

}  // namespace asnmf
