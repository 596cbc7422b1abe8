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
class Fold;
class ImportForm;
class PreviewPane;
class TableView;

// Calls `open` once the user has seen how the file is read. There is nothing to see of the sample, of a
// benchmark, or of a file that no option can make readable, whose opening then fails. Images open
// as a matrix, unseen. Returns at once. The file starts with the `shared` filters, if any is set.
void prepareImport(QWidget* parent, JobQueue& jobs, const QString& path, std::function<void(DataSource)> open,
                   const Filters& shared = {});

// Shows the dialog with these options and, until it has read the file itself, this problem. Returns at once.
void editImport(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem,
                std::function<void(DataSource)> open);

// The file as it is read, below what came of it or the one question that stands in the way. Every option is
// in a fold. Ratings can be read as a matrix instead, and the reverse.
class ImportDialog : public QDialog {
  Q_OBJECT

 public:
  ImportDialog(QWidget* parent, JobQueue& jobs, const DataSource& source, const QString& problem);

  // What done() is given when the user wants the file read for the other task.
  static constexpr int kOtherTask = 2;

  DataSource source() const;
  void done(int result) override;

 private:
  // What the card at the top says.
  struct Status {
    QString headline;
    QString details = {};
    QStringList warnings = {};
    std::vector<Question> questions = {};  // They are asked in turn.
    bool canOpen = false;
  };

  QWidget* createCard();
  QWidget* createOptions();
  void answer(const Answer& chosen);
  void edited();
  void refresh();
  void showOptions(const QString& format = {});
  void showReading();
  void showQuestion(const Question& question);
  void showFailure(const std::exception_ptr& failure);
  void showStatus(Status status);

  QPointer<JobQueue> jobs_;
  QString purpose_;
  QTimer debounce_;
  Status status_;
  ImportForm* form_;
  PreviewPane* pane_;
  TableView* matrix_;  // In its place, for Parts.
  QLabel* headline_;
  QLabel* details_;
  QLabel* warningIcon_;
  QLabel* warnings_;
  QLabel* question_;
  QLabel* cause_;
  AnswerBar* answers_;
  QPushButton* next_;
  QLineEdit* commandLine_;
  Fold* fold_;
  QPushButton* reset_;
  QPushButton* open_;
};

}  // namespace asnmf
